#include "models/value/oracle.hpp"

#include <algorithm>
#include <cmath>

#include "models/errors.hpp"

namespace locksim {

bool Oracle::at_most(const Sum& left, const Sum& right) {
  if (!std::isfinite(left.constant) || !std::isfinite(right.constant)) {
    return left.constant <= right.constant;
  }
  const Sum difference = left - right;
  return difference.is_constant() ? difference.constant <= 0 : at_most_zero(difference);
}

bool Oracle::equal(const Sum& left, const Sum& right) {
  return at_most(left, right) && at_most(right, left);
}

Sum Oracle::unknown(Range range) {
  Sum number = remainder({}, 1);
  number.parts[0].range = range;
  return number;
}

Sum Oracle::floor(const Sum& sum) {
  if (sum.is_constant()) return std::floor(sum.constant);
  if (sum.whole) return sum;
  for (Millis scale = 1; scale <= 1'000'000; scale *= 10) {
    Sum scaled = sum * static_cast<double>(scale);
    const auto is_whole = [](const sim::Summand& part) {
      return part.weight == std::floor(part.weight);
    };
    if (!std::ranges::all_of(scaled.parts, is_whole)) continue;
    // The unknowns are whole, so a fraction in the constant never carries the sum past a multiple.
    scaled.constant = std::floor(scaled.constant);
    scaled.whole = true;
    if (scale == 1) return scaled;
    Sum result = (scaled - remainder(scaled, scale)) / static_cast<double>(scale);
    result.whole = true;
    return result;
  }
  throw NeedsPlainTime("this rounding of a time cannot be checked for every timing");
}

}  // namespace locksim
