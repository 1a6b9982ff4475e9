#include "sim/search.hpp"

namespace locksim::sim {

Stop passed_limit(const Limits& limits, const Progress& progress) {
  if (limits.on_progress) limits.on_progress(progress);
  if (limits.interrupted != nullptr && *limits.interrupted) return Stop::interrupted;
  if (progress.states > limits.states) return Stop::state_limit;
  if (progress.bytes > limits.memory_bytes) return Stop::memory_limit;
  if (std::chrono::steady_clock::now() > limits.deadline) return Stop::time_limit;
  return Stop::none;
}

}  // namespace locksim::sim
