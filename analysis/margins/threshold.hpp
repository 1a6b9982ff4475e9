#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

// Finds where a verdict turns, with few checks and fewer proofs: a violation is found much faster.

namespace locksim::analysis {

enum class Answer {
  holds,
  violated,
  unknown,  ///< Other values may still have a verdict.
  stop,     ///< A limit was hit.
};

struct Sample {
  Answer answer = Answer::unknown;
  /// With a violation: a milder value that probably gives one too. It is a guess, never a result.
  std::optional<std::int64_t> hint;
};

using Probe = std::function<Sample(std::int64_t value)>;

/// Only values that were checked.
struct Threshold {
  std::optional<std::int64_t> holds;
  std::optional<std::int64_t> violated;
  bool stopped = false;
  std::map<std::int64_t, Answer> checked;
};

/// For a value that allows more runs the further it is from `mildest`, which may be either end.
Threshold find_threshold(std::int64_t mildest, std::int64_t harshest, const Probe& probe);

/// For any other value: walks away from `start`, towards `first_end` and then `second_end`, until
/// the verdict changes, and then finds neighbours that differ.
Threshold find_change(std::int64_t start, std::int64_t first_end, std::int64_t second_end,
                      const Probe& probe);

}  // namespace locksim::analysis
