#include "analysis/counterexample.hpp"

#include <algorithm>
#include <map>

#include "analysis/explain/story.hpp"
#include "models/scenario/client_counts.hpp"
#include "models/system/model.hpp"

namespace locksim::analysis {
namespace {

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

/// How many of the scenario's clients it takes to have all that the schedule names.
int clients_needed(const Scenario& scenario, const sim::Schedule& schedule) {
  std::ptrdiff_t needed = 0;
  for (const sim::Entry& entry : schedule) {
    const auto client = std::ranges::find(scenario.clients, entry.event.actor, &ClientSpec::name);
    if (client != scenario.clients.end())
      needed = std::max(needed, client - scenario.clients.begin() + 1);
  }
  return static_cast<int>(needed);
}

}  // namespace

Counterexample shrunk(Counterexample found, const Scenario& loaded, const std::string& property,
                      sim::Model* warm) {
  const auto model_of = [&](const Scenario& scenario) {
    return model_factory(scenario, property, ModelOptions::concrete(found.plain_time))();
  };
  found.schedule =
      tidied(found.scenario, warm != nullptr ? *warm : *model_of(found.scenario), found.schedule);
  // Clients with a fixed start cannot stay away, so only a scenario without them can be tried.
  const auto size = static_cast<int>(found.scenario.clients.size());
  for (const int total :
       {clients_needed(found.scenario, found.schedule), size - open_groups(loaded)}) {
    Counterexample fewer{with_clients(loaded, total), {}, found.plain_time};
    if (std::ssize(fewer.scenario.clients) >= size) continue;
    const sim::Replay run =
        sim::replay(*model_of(fewer.scenario), found.schedule, sim::Strictness::lenient);
    fewer.schedule = run.schedule;
    if (run.violation) return shrunk(std::move(fewer), loaded, property);
  }
  return found;
}

Finding tell(const Counterexample& found, const std::string& property) {
  std::vector<Record> records;
  sim::Schedule schedule = found.schedule;
  ModelOptions options = ModelOptions::concrete(found.plain_time);
  options.records = &records;
  options.format_1_schedule = sim::is_from_format_1(schedule);
  if (options.format_1_schedule) schedule[0].choices.pop_back();
  const auto model = model_factory(found.scenario, property, options)();
  const sim::Replay run = sim::replay(*model, schedule, sim::Strictness::exact);
  if (!run.violation)
    return {.reason = InconclusiveReason::approximation, .detail = run.divergence};
  Finding finding{.verdict = Verdict::violated,
                  .evidence = explain::tell_story(found.scenario, property, records),
                  .clients = static_cast<int>(found.scenario.clients.size())};
  finding.evidence.schedule = run.schedule;
  if (options.format_1_schedule) {
    finding.evidence.schedule[0].choices.push_back({std::string(sim::format_1_topic), 1});
  }
  return finding;
}

}  // namespace locksim::analysis
