#pragma once

#include <string>

#include "models/value/value.hpp"

namespace locksim {

/// A wall clock with no offset reads this at time zero.
inline constexpr Millis wall_epoch = 1'800'000'000'000;
/// A monotonic clock reads this at time zero, so that a reading is never mistaken for a duration.
inline constexpr Millis monotonic_epoch = 100'000'000'000;

/// A counter that has become unknown started below this, so it is never as large as a clock
/// reading.
inline constexpr double largest_unknown_count = 1e6;

/// Everything that a program or a service cannot work out from its inputs. Such code must be a
/// pure function of its inputs and these answers, because its results are cached by them.
/// Any call may throw; the exception must pass through unchanged, Lua's `pcall` included.
class Oracle {
 public:
  virtual ~Oracle() = default;

  /// Whether a sum that is not constant is at most zero.
  virtual bool at_most_zero(const Sum& sum) = 0;
  /// Any number below `options`; `check` tries each.
  virtual int choose(int options) = 0;
  /// The same, for the order of things that have none: see any_order.hpp. It is a question of its
  /// own so that a schedule can list its answers apart from those of `choose`.
  virtual int choose_order(int options) { return choose(options); }
  /// The mark of a token that differs from every other.
  virtual std::string fresh_token() = 0;
  /// A whole-valued sum that is not constant, modulo `modulus`.
  virtual Sum remainder(const Sum& sum, Millis modulus) = 0;

  bool at_most(const Sum& left, const Sum& right);
  bool less(const Sum& left, const Sum& right) { return !at_most(right, left); }
  bool equal(const Sum& left, const Sum& right);
  /// Rounds down. Throws NeedsPlainTime unless a power of ten makes the sum's weights whole.
  Sum floor(const Sum& sum);
  /// A whole number of which only the range is known. For proofs: no concrete run can have one.
  Sum unknown(Range range);
};

}  // namespace locksim
