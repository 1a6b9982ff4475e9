#include "sim/zone_sums.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace locksim::sim {
namespace {

constexpr double tolerance = 1e-9;
bool is_instant(const Summand& part) { return part.kind == Summand::Kind::instant; }

}  // namespace

double least_positive(const Sum& sum) {
  if (sum.whole) return 1;
  double weight = 1;
  for (const Summand& part : sum.parts) weight = std::min(weight, std::abs(part.weight));
  return weight / 1024;
}

double upper_bound(const Zone& zone, const Sum& sum) {
  double total = sum.constant;
  auto parts = sum.parts;
  for (const Summand& part : parts) {
    if (is_instant(part)) continue;
    total += part.weight * static_cast<double>(part.weight > 0 ? part.range.max : part.range.min);
  }
  // Any pairing of added with subtracted instants gives a bound; closest first gives a good one.
  for (;;) {
    Summand* added = nullptr;
    Summand* subtracted = nullptr;
    const auto distance = [&](const Summand& left, const Summand& right) {
      return Millis{zone.at(left.variable, right.variable)} +
             zone.at(right.variable, left.variable);
    };
    for (Summand& left : parts) {
      if (!is_instant(left) || left.weight < tolerance) continue;
      for (Summand& right : parts) {
        if (!is_instant(right) || right.weight > -tolerance) continue;
        if (added != nullptr && distance(left, right) >= distance(*added, *subtracted)) continue;
        added = &left;
        subtracted = &right;
      }
    }
    if (added == nullptr) return total;
    const Bound bound = zone.at(added->variable, subtracted->variable);
    if (bound == unbounded) return std::numeric_limits<double>::infinity();
    const double weight = std::min(added->weight, -subtracted->weight);
    total += weight * bound;
    added->weight -= weight;
    subtracted->weight += weight;
  }
}

bool constrain_at_most_zero(Zone& zone, const Sum& sum) {
  for (const Summand& left : sum.parts) {
    if (!is_instant(left) || left.weight < 0) continue;
    for (const Summand& right : sum.parts) {
      if (!is_instant(right) || right.weight > 0) continue;
      const double weight = std::min(left.weight, -right.weight);
      Sum rest = sum;
      rest.add({.variable = left.variable, .weight = -weight});
      rest.add({.variable = right.variable, .weight = weight});
      const double limit = std::floor(-lower_bound(zone, rest) / weight + 1e-4);
      if (limit > largest_bound) continue;
      if (!zone.constrain(left.variable, right.variable,
                          static_cast<Millis>(std::max<double>(limit, -forever))))
        return false;
    }
  }
  return true;
}

}  // namespace locksim::sim
