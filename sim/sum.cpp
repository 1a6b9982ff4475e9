#include "sim/sum.hpp"

#include <algorithm>
#include <cmath>

namespace locksim::sim {
namespace {

bool is_whole(double number) { return number == std::floor(number); }

// Scaling by 1/1000 and back must give the same weights, or unknowns would not cancel.
double snap(double number, double tolerance) {
  const double nearest = std::round(number);
  return std::abs(number - nearest) < tolerance ? nearest + 0.0 : number;
}
constexpr double weight_tolerance = 1e-9;
constexpr double constant_tolerance = 5e-4;

Sum settle(Sum sum, bool known_whole) {
  const bool whole_weights =
      std::ranges::all_of(sum.parts, [](const Summand& part) { return is_whole(part.weight); });
  if (whole_weights && !sum.is_constant()) sum.constant = snap(sum.constant, constant_tolerance);
  sum.whole = known_whole || (whole_weights && is_whole(sum.constant));
  return sum;
}

}  // namespace

Sum::Sum(double number) : constant(number), whole(is_whole(number)) {}

Sum Sum::of_instant(Variable instant) {
  Sum sum;
  sum.parts.push_back({.variable = instant});
  return sum;
}

Sum Sum::of_quantity(Summand::Kind kind, Variable quantity, Range range) {
  Sum sum;
  sum.parts.push_back({.kind = kind, .variable = quantity, .range = range});
  return sum;
}

double Sum::instant_weight() const {
  double total = 0;
  for (const Summand& part : parts) total += part.kind == Summand::Kind::instant ? part.weight : 0;
  return snap(total, weight_tolerance);
}

Sum& Sum::add(const Summand& part) {
  const auto same = std::ranges::find_if(parts, [&](const Summand& other) {
    return other.kind == part.kind && other.variable == part.variable;
  });
  if (same == parts.end()) {
    if (part.weight != 0) parts.push_back(part);
  } else if ((same->weight = snap(same->weight + part.weight, weight_tolerance)) == 0) {
    parts.erase(same);
  }
  return *this;
}

Sum operator+(Sum left, const Sum& right) {
  for (const Summand& part : right.parts) left.add(part);
  left.constant += right.constant;
  const bool known_whole = left.whole && right.whole;
  return settle(std::move(left), known_whole);
}

Sum operator-(Sum left, const Sum& right) { return std::move(left) + right * -1; }

Sum operator*(Sum sum, double factor) {
  if (factor == 0) return {};
  for (Summand& part : sum.parts) part.weight = snap(part.weight * factor, weight_tolerance);
  sum.constant = sum.constant * factor + 0.0;
  const bool known_whole = sum.whole && is_whole(factor);
  return settle(std::move(sum), known_whole);
}

Sum operator/(Sum sum, double divisor) {
  for (Summand& part : sum.parts) part.weight = snap(part.weight / divisor, weight_tolerance);
  sum.constant /= divisor;
  return settle(std::move(sum), false);
}

}  // namespace locksim::sim
