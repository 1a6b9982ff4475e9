#include "analysis/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/explain/story.hpp"
#include "models/errors.hpp"
#include "models/system/model.hpp"
#include "sim/check.hpp"
#include "sim/simulate.hpp"

namespace locksim::analysis {
namespace {

// How many states may go into looking for the same violation with one fault fewer.
constexpr std::uint64_t states_for_fewer_faults = 20'000;

/// Tries with times as unknowns, which is faster, and then with plain numbers if a program needs
/// them.
template <class Attempt>
Finding with_either_time(const Attempt& attempt) {
  try {
    return attempt(false);
  } catch (const NeedsPlainTime&) {
    return attempt(true);
  }
}

std::optional<InconclusiveReason> reason_for(sim::Stop stop) {
  switch (stop) {
    case sim::Stop::time_limit:
      return InconclusiveReason::time_limit;
    case sim::Stop::memory_limit:
      return InconclusiveReason::memory_limit;
    case sim::Stop::state_limit:
      return InconclusiveReason::state_limit;
    case sim::Stop::interrupted:
      return InconclusiveReason::interrupted;
    default:
      return std::nullopt;
  }
}

/// The clients of each group, renamed so that they appear in order.
sim::Schedule with_clients_in_order(const Scenario& scenario, sim::Schedule schedule) {
  std::map<std::string, std::string> new_names;
  std::vector<ClientSpec> unused = scenario.clients;
  for (sim::Entry& entry : schedule) {
    std::string& actor = entry.event.actor;
    const auto client = std::ranges::find(scenario.clients, actor, &ClientSpec::name);
    if (client == scenario.clients.end()) continue;
    if (!new_names.contains(actor)) {
      const auto next = std::ranges::find(unused, client->group, &ClientSpec::group);
      new_names[actor] = next->name;
      unused.erase(next);
    }
    actor = new_names[actor];
  }
  return schedule;
}

sim::Schedule tidied(const Scenario& scenario, sim::Model& model, const sim::Schedule& schedule) {
  const sim::Replay shrunk = sim::shrink(model, schedule);
  // Clients are not always alike, as when a fault names one, so this too has to replay.
  const sim::Replay renamed =
      sim::replay(model, with_clients_in_order(scenario, shrunk.schedule), sim::Strictness::exact);
  return (renamed.violation ? renamed : shrunk).schedule;
}

/// Shrinks the schedule first, if given a model without reductions to do it on.
Finding tell(const Scenario& scenario, const std::string& property, sim::Schedule schedule,
             bool plain_time, sim::Model* silent) {
  std::vector<Record> records;
  ModelOptions options = ModelOptions::concrete(plain_time);
  options.records = &records;
  options.format_1_schedule = sim::is_from_format_1(schedule);
  if (options.format_1_schedule) schedule[0].choices.pop_back();
  const auto model = model_factory(scenario, property, options)();
  const sim::Replay run =
      sim::replay(*model, silent != nullptr ? tidied(scenario, *silent, schedule) : schedule,
                  sim::Strictness::exact);
  if (!run.violation)
    return {.reason = InconclusiveReason::approximation, .detail = run.divergence};
  Finding finding{.verdict = Verdict::violated,
                  .evidence = explain::tell_story(scenario, property, records)};
  finding.evidence.schedule = run.schedule;
  if (options.format_1_schedule) {
    finding.evidence.schedule[0].choices.push_back({std::string(sim::format_1_topic), 1});
  }
  return finding;
}

sim::CheckResult search(const Scenario& scenario, const std::string& property,
                        const sim::Limits& limits) {
  return sim::check(model_factory(scenario, property, {}),
                    model_factory(scenario, property, ModelOptions::concrete(false)), {}, limits);
}

// The search prefers few clients to few faults, because that finds violations sooner.
sim::Replay with_fewest_faults(const Scenario& scenario, const std::string& property,
                               const sim::CheckResult& result, const sim::Limits& limits) {
  sim::Replay found = result.violation.value();
  sim::Limits brief = limits;
  brief.states = states_for_fewer_faults;
  brief.threads = 1;
  brief.on_progress = nullptr;
  Scenario milder = scenario;
  while (found.faults > 0) {
    milder.max_faults = found.faults - 1;
    const auto violation = search(milder, property, brief).violation;
    if (!violation) break;
    sim::Replay run =
        sim::replay(*result.plain_model, violation->schedule, sim::Strictness::lenient);
    if (!run.violation || run.faults >= found.faults) break;
    found = std::move(run);
  }
  return found;
}

bool is_tested(std::uint64_t coverage) {
  return (coverage & property_tested) != 0 && (coverage & property_blind) == 0;
}

void note_coverage(Finding& finding, const Scenario& scenario, std::uint64_t coverage) {
  for (std::size_t fault = 0; fault < scenario.faults.size(); ++fault) {
    finding.fault_struck.push_back((coverage >> fault & 1U) != 0);
  }
}

}  // namespace

Finding check_property(const Scenario& scenario, const std::string& property,
                       const sim::Limits& limits, bool shrink) {
  const sim::CheckResult result = search(scenario, property, limits);
  Finding finding;
  if (result.violation) {
    const sim::Replay run =
        shrink ? with_fewest_faults(scenario, property, result, limits) : *result.violation;
    finding =
        tell(scenario, property, run.schedule, false, shrink ? result.plain_model.get() : nullptr);
  } else if (result.stop != sim::Stop::none) {
    finding.reason = reason_for(result.stop);
    const auto clients = static_cast<int>(result.cost / cost_of_client);
    finding.clients_covered = clients > 2 ? clients - 1 : 0;
  } else if (result.unconfirmed) {
    finding.reason = InconclusiveReason::approximation;
  } else if (!result.cap.empty()) {
    finding = {.reason = InconclusiveReason::cap, .detail = result.cap};
  } else if (!is_tested(result.coverage)) {
    finding.reason = InconclusiveReason::nothing_tested;
  } else {
    finding.verdict = Verdict::holds;
    note_coverage(finding, scenario, result.coverage);
  }
  finding.states = result.states;
  return finding;
}

Finding simulate_property(const Scenario& scenario, const std::string& property,
                          std::uint64_t first_seed, std::uint64_t runs, const sim::Limits& limits) {
  return with_either_time([&](bool plain_time) {
    ModelOptions options = ModelOptions::concrete(plain_time);
    options.reductions = {Reduction::lazy_cuts, Reduction::late_faults};
    const sim::Simulation result =
        sim::simulate(model_factory(scenario, property, options), first_seed, runs, limits);
    Finding finding;
    if (result.stop == sim::Stop::hit) {
      const auto silent = model_factory(scenario, property, ModelOptions::concrete(plain_time))();
      finding = tell(scenario, property, result.schedule, plain_time, silent.get());
    } else if (result.stop != sim::Stop::none) {
      finding.reason = reason_for(result.stop);
    } else if (result.cut_runs > 0) {
      finding = {.reason = InconclusiveReason::cap,
                 .detail = fmt::format("{} of {}, the first because {}", result.cut_runs,
                                       result.runs, result.cap)};
    } else {
      const bool tested = is_tested(result.coverage);
      finding.reason =
          tested ? InconclusiveReason::only_simulated : InconclusiveReason::nothing_tested;
      note_coverage(finding, scenario, result.coverage);
    }
    finding.runs = result.runs;
    finding.events = result.events;
    finding.seed = result.seed;
    return finding;
  });
}

Finding replay_schedule(const Scenario& scenario, const std::string& property,
                        const sim::Schedule& schedule) {
  try {
    return with_either_time(
        [&](bool plain_time) { return tell(scenario, property, schedule, plain_time, nullptr); });
  } catch (const sim::CapReached& cap) {
    return {.reason = InconclusiveReason::cap, .detail = cap.what()};
  }
}

}  // namespace locksim::analysis
