#include "models/value/oracle.hpp"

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

Sum Oracle::floor(const Sum& sum) {
  if (sum.is_constant()) return std::floor(sum.constant);
  if (sum.whole) return sum;
  Sum varying = sum;
  varying.constant = 0;
  if ((varying * 1).whole) return varying + std::floor(sum.constant);
  for (Millis scale = 10; scale <= 1'000'000; scale *= 10) {
    const Sum scaled = sum * static_cast<double>(scale);
    if (!scaled.whole) continue;
    Sum result = (scaled - remainder(scaled, scale)) / static_cast<double>(scale);
    result.whole = true;
    return result;
  }
  throw NeedsPlainTime("this rounding of a time cannot be checked for every timing");
}

}  // namespace locksim
