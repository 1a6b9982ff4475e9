#pragma once

#include <optional>

#include <set>

#include "sim/expander.hpp"
#include "sim/limits.hpp"

namespace locksim::sim {

/// Why a search ended before it had seen everything.
enum class Stop : std::uint8_t { none, hit, time_limit, memory_limit, state_limit, interrupted };

/// Reports progress, and says which limit has been passed, if any.
Stop passed_limit(const Limits& limits, const Progress& progress);

using StateSet = std::set<std::string, std::less<>>;

struct SearchResult {
  Stop stop = Stop::none;
  std::uint64_t states = 0;
  std::uint32_t cost = 0;  ///< Every cheaper state has been explored.
  std::uint64_t coverage = 0;
  std::string cap;  ///< The first cap at which a run was cut.
  bool widened = false;
  /// After a hit among hulls: the states that gave it its timings. Threads make it vary.
  StateSet corridor;
};

/// The order of exploration: cheap states first, and breadth first among those, so that siblings
/// meet before they are expanded.
using Rank = std::pair<std::uint32_t, std::uint32_t>;

/// The engine's own reductions. Each can be turned off without changing any verdict.
struct SearchOptions {
  bool hull_first = true;  ///< A proof over hulls is a proof, and is much cheaper.
  bool widening = true;    ///< Loosening a hull only adds timings.
  /// Drop a zone that another of its state contains: it has no successor that the other lacks.
  bool inclusion = true;
  bool merging = true;  ///< Replace two zones by their union when that is a zone: nothing is added.
  /// Drop a zone that was also reached with fewer faults: see Snapshot::fault_counts.
  bool spare_faults = true;
  /// After a hit among more hulls than this, the exact search first tries only their corridor.
  std::uint64_t states_before_corridor = 2000;
  /// Below this many states, a second thread's model costs more to warm up than it saves.
  std::uint64_t states_before_threads = 10'000;
};

/// Whether `covers` is true of the key of any state that is the snapshot's but for an unused fault.
template <class Test>
bool any_with_fault_unused(const Snapshot& snapshot, std::string& scratch, const Test& covers) {
  for (std::uint32_t fault = 0; fault < snapshot.fault_counts; ++fault) {
    if (snapshot.bytes[fault] == 0) continue;
    scratch = snapshot.bytes;
    scratch[fault] = 0;
    if (covers(scratch)) return true;
  }
  return false;
}

/// Keeps one zone for each state: the hull of all that reach it. That only adds timings, so finding
/// nothing is a proof; a hit (a violation, a mistake or a cap) may be false.
/// `model` serves the calling thread, and `factory` any others.
SearchResult search_hulls(Model& model, const ModelFactory& factory, Precision& precision,
                          SearchOptions options, const Limits& limits);

/// Keeps exactly the timings that reach each state. Offers each violation's path (empty if it could
/// not be traced back) to `accept`, and stops at the first that it takes. Throws the model's
/// mistakes. With a `corridor` it visits no other state, and so proves nothing.
SearchResult search_exactly(Model& model, Precision& precision, SearchOptions options,
                            const Limits& limits, const std::function<bool(const Path&)>& accept,
                            const StateSet* corridor = nullptr);

}  // namespace locksim::sim
