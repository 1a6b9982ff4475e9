#pragma once

#include <chrono>
#include <mutex>

#include "analysis/jobs.hpp"

namespace locksim::cli {

/// One line on standard error, rewritten in place. Quick work never shows it.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  /// May be called from any thread, as often as it likes.
  void update(const analysis::JobProgress& progress);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point next_draw_ = started_ + std::chrono::milliseconds(400);
  bool drawn_ = false;
};

}  // namespace locksim::cli
