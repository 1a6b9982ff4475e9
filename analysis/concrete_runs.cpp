#include <fmt/format.h>

#include "analysis/counterexample.hpp"
#include "analysis/verify.hpp"
#include "models/errors.hpp"
#include "models/scenario/client_counts.hpp"
#include "models/system/model.hpp"
#include "sim/simulate.hpp"

namespace locksim::analysis {
namespace {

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

}  // namespace

Finding simulate_property(const Scenario& loaded, const std::string& property,
                          std::uint64_t first_seed, std::uint64_t runs, const sim::Limits& limits) {
  const Scenario scenario = with_more_clients(loaded, 1);
  return with_either_time([&](bool plain_time) {
    const sim::Simulation result =
        sim::simulate(model_factory(scenario, property, ModelOptions::random(plain_time)),
                      first_seed, runs, limits);
    Finding finding;
    if (result.stop == sim::Stop::hit) {
      finding = tell(shrunk({scenario, result.schedule, plain_time}, loaded, property), property);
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
    if (finding.verdict != Verdict::violated)
      finding.clients = static_cast<int>(scenario.clients.size());
    finding.runs = result.runs;
    finding.events = result.events;
    finding.seed = result.seed;
    return finding;
  });
}

Finding replay_schedule(const Scenario& scenario, const std::string& property,
                        const sim::Schedule& schedule) {
  try {
    return with_either_time([&](bool plain_time) {
      return tell({scenario, schedule, plain_time}, property);
    });
  } catch (const sim::CapReached& cap) {
    return {.reason = InconclusiveReason::cap, .detail = cap.what()};
  }
}

}  // namespace locksim::analysis
