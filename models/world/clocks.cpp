#include "models/world/clocks.hpp"

#include <algorithm>
#include <cmath>

#include "models/errors.hpp"

namespace locksim::world {
namespace {

// No run lasts this long, and both epochs are well beyond it.
constexpr double longest_run = 1e10;

double largest_weight(const Sum& sum) {
  double weight = 0;
  for (const sim::Summand& part : sum.parts) {
    if (part.kind == sim::Summand::Kind::instant) weight = std::max(weight, std::abs(part.weight));
  }
  return weight;
}

Sum in_plain_time(World& world, Sum sum) {
  return world.setup.options.plain_time ? Sum(world.step->bounds(sum).min) : std::move(sum);
}

}  // namespace

Sum as_sum(World& world, Instant instant) { return in_plain_time(world, Sum::of_instant(instant)); }

Sum pick_size(World& world, Range range) { return in_plain_time(world, world.step->pick(range)); }

Sum offset_of(const Clock& clock) {
  return clock.offset.is_nil() ? Sum() : resolve(*clock.offset.shape->number, clock.offset.refs);
}

Term read_clock(World& world, const Clock& clock, bool wall) {
  if (!wall && !world.setup.options.plain_time) {
    return {world.constants.monotonic_time, world.arena.make(Ref{Ref::instant, world.now()})};
  }
  const Sum now = as_sum(world, world.now());
  if (!wall) return world.number(now + static_cast<double>(monotonic_epoch));
  world.setup.discover(Habit::reads_wall_clock);
  return world.number(now + offset_of(clock) + static_cast<double>(wall_epoch));
}

Sum as_monotonic(const Clock& clock, const Sum& reading) {
  if (reading.constant < static_cast<double>(wall_epoch) / 2) return reading;
  return reading - offset_of(clock) + static_cast<double>(monotonic_epoch - wall_epoch);
}

Sum drift_error(World& world, const Clock& clock, double duration) {
  if (clock.drift == 0 || std::abs(duration) > longest_run) return {};
  const double rate = world.scenario.faults[clock.drift - 1].rate;
  const auto error = static_cast<Millis>(std::abs(duration) * rate + 1e-6);
  return error == 0 ? Sum() : pick_size(world, {-error, error});
}

bool judge_at_most_zero(World& world, const Clock& clock, const Sum& sum) {
  if (sum.is_constant()) return sum.constant <= 0;
  const double weight = largest_weight(sum);
  if (weight > 0 && std::abs(sum.constant) > longest_run * weight) return sum.constant < 0;
  if (sum.instant_weight() != 0) {
    throw NeedsPlainTime(
        "a program compares a clock reading with a fixed date, which cannot be checked for every "
        "timing. Compare it with another reading, or use `locksim simulate`");
  }
  if (clock.drift == 0 || weight == 0) return world.step->at_most_zero(sum);
  return world.step->at_most_zero(sum + drift_error(world, clock, sum.constant / weight) * weight);
}

}  // namespace locksim::world
