#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace locksim::sim {

struct Progress {
  std::uint64_t states = 0;  ///< Stored so far; for a simulation, runs.
  std::size_t bytes = 0;
};

/// When one search or simulation must give up.
struct Limits {
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  std::size_t memory_bytes = SIZE_MAX;
  std::uint64_t states = UINT64_MAX;  ///< Unlike time, this gives the same answer on every machine.
  const std::atomic<bool>* interrupted = nullptr;
  int threads = 1;
  std::function<void(const Progress&)> on_progress;  ///< Called often, from one thread at a time.
};

}  // namespace locksim::sim
