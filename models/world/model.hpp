#pragma once

#include "models/scenario/scenario.hpp"
#include "models/trace/record.hpp"
#include "sim/model.hpp"

namespace locksim {

/// Ways in which the world keeps a search small. None changes a verdict.
struct Reductions {
  /// Clients of one group, and independent nodes, run the same code, so their order means nothing.
  bool symmetry = true;
  /// A task that waits for all its replies sees only the last, which comes one latency after the
  /// last request is served. Nor can it see before then that a request has failed.
  bool folded_replies = true;
  /// Nobody can see a lone task compute or sleep, so it may do so as soon as it has its answer.
  bool look_ahead = true;
  /// A pause, a stall or a partition shows only when it holds something up, so it may as well begin
  /// then.
  bool late_faults = true;
  /// Timeouts that cannot fire, and clock offsets that nothing reads, are left out of the state.
  bool drop_unseen = true;
  /// It takes two clients to break exclusion, so a run with only one left is over.
  bool early_end = true;
  /// Abandoned requests that are released together, and may each be lost, can be lost last of all.
  /// So out of turn only those that change something are tried.
  bool ordered_losses = true;

  static constexpr Reductions none() { return {false, false, false, false, false, false, false}; }
};

struct WorldOptions {
  Reductions reductions;
  /// Models are for a search: they share states, and cap counters.
  bool searching = true;
  /// Programs get numbers for times. Needs concrete time.
  bool plain_time = false;
  /// Where each run writes down what happens. Needs concrete time and no reductions.
  std::vector<Record>* records = nullptr;
};

/// In Model::coverage, below this bit there is one for each fault that has struck.
inline constexpr std::uint64_t entered_critical_section = std::uint64_t{1} << 63U;

/// Snapshot::cost is this for each client that has started, two at least, and 1 for each fault.
inline constexpr std::uint32_t cost_of_client = 1U << 12U;

/// The scenario must outlive the factory and its models.
sim::ModelFactory world_factory(const Scenario& scenario, const std::string& property,
                                const WorldOptions& options);

}  // namespace locksim
