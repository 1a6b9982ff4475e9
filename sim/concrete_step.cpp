#include "sim/concrete_step.hpp"

#include <algorithm>
#include <cmath>

#include "sim/schedule.hpp"
#include "sim/zone_sums.hpp"

namespace locksim::sim {

void ConcreteStep::reset() {
  windows_.assign(1, {});
  now_ = 0;
}

Variable ConcreteStep::add(Range window) {
  windows_.push_back(window);
  return static_cast<Variable>(windows_.size() - 1);
}

void ConcreteStep::arrive(Instant due, Millis time) {
  now_ = due == any_time ? add({}) : due;
  windows_[now_] = {time, time};
}

Instant ConcreteStep::after(Instant from, Range delay) {
  const Millis base = windows_[from].min;
  const Range window{base + delay.min, std::min(base + delay.max, forever)};
  return add(delay.min == delay.max ? window : place(window));
}

Instant ConcreteStep::at(const Sum& point, Millis spread) {
  const auto delay = static_cast<Millis>(std::floor(evaluate(point) + 1e-4)) - time();
  return after(now_, {std::max<Millis>(delay, 0), std::max<Millis>(delay + spread, 0)});
}

void ConcreteStep::fix(Instant due) {
  const Range open = windows_[due];
  const Millis end =
      time() + draw(remaining_topic, {std::max<Millis>(open.min - time(), 0), open.max - time()});
  windows_[due] = {end, end};
}

Instant ConcreteStep::lasts(Range duration) {
  const Millis end = time() + draw(duration_topic, duration);
  return add({end, end});
}

Sum ConcreteStep::pick(Range range) {
  const Millis size = draw(size_topic, range);
  if (range.min == range.max) return static_cast<double>(size);
  return Sum::of_quantity(Summand::Kind::size, add({size, size}), range);
}

bool ConcreteStep::at_most_zero(const Sum& sum) { return evaluate(sum) < least_positive(sum) / 2; }

Sum ConcreteStep::remainder(const Sum& sum, Millis modulus) {
  const Millis rest = (std::llround(evaluate(sum)) % modulus + modulus) % modulus;
  return Sum::of_quantity(Summand::Kind::remainder, add({rest, rest}), {0, modulus - 1});
}

Extent ConcreteStep::bounds(const Sum& sum) {
  const double value = sum.whole ? std::round(evaluate(sum)) : evaluate(sum);
  return {value, value};
}

double ConcreteStep::evaluate(const Sum& sum) const {
  double total = 0;
  for (const Summand& part : sum.parts) {
    total += part.weight * static_cast<double>(windows_[part.variable].min);
  }
  return total + sum.constant;
}

}  // namespace locksim::sim
