#pragma once

#include <atomic>

#include "models/reductions/reduction.hpp"
#include "models/world/setup.hpp"
#include "models/world/shortcuts.hpp"

namespace locksim::world {

/// The features that programs have been seen to use. Shared by the threads of a search.
class UsedFeatures {
 public:
  UsedFeatures(const Setup& setup, Reductions reductions);

  [[nodiscard]] bool has(Feature feature) const {
    return (used_.load(std::memory_order_relaxed) & bit(feature)) != 0;
  }
  /// A bit for each.
  [[nodiscard]] unsigned all() const { return used_; }
  /// Throws sim::StartOver the first time.
  void require(Feature feature);
  void forget() { used_ = assumed_; }

 private:
  static unsigned bit(Feature feature) { return 1U << static_cast<unsigned>(feature); }

  unsigned assumed_ = 0;
  std::atomic<unsigned> used_ = 0;
};

}  // namespace locksim::world
