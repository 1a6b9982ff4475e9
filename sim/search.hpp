#pragma once

#include <optional>

#include "sim/expander.hpp"
#include "sim/limits.hpp"

namespace locksim::sim {

/// Why a search ended before it had seen everything.
enum class Stop : std::uint8_t { none, hit, time_limit, memory_limit, state_limit, interrupted };

/// Reports progress, and says which limit has been passed, if any.
Stop passed_limit(const Limits& limits, const Progress& progress);

struct SearchResult {
  Stop stop = Stop::none;
  std::uint64_t states = 0;
  std::uint32_t cost = 0;  ///< Every cheaper state has been explored.
  std::uint64_t coverage = 0;
  std::string cap;  ///< The first cap at which a run was cut.
  bool widened = false;
};

/// The order of exploration: cheap states first, and breadth first among those, so that siblings
/// meet before they are expanded.
using Rank = std::pair<std::uint32_t, std::uint32_t>;

/// Keeps one zone for each state: the hull of all that reach it. That only adds timings, so finding
/// nothing is a proof; a hit (a violation, a mistake or a cap) may be false.
/// `model` serves the calling thread, and `factory` any others.
SearchResult search_hulls(Model& model, const ModelFactory& factory, Precision& precision,
                          bool widen, const Limits& limits);

struct PathStep {
  EventId event = 0;
  Transcript transcript;
};
/// From the start, whose event means nothing, to a violation.
using Path = std::vector<PathStep>;

struct ExactOptions {
  bool inclusion =
      true;  ///< Drop a zone that another contains: it has no successor that the other lacks.
  bool merging = true;  ///< Replace two zones by their union when that is a zone: nothing is added.
};

/// Keeps exactly the timings that reach each state. Offers each violation's path (empty if it could
/// not be traced back) to `accept`, and stops at the first that it takes. Throws the model's
/// mistakes.
SearchResult search_exactly(Model& model, Precision& precision, ExactOptions options,
                            const Limits& limits, const std::function<bool(const Path&)>& accept);

}  // namespace locksim::sim
