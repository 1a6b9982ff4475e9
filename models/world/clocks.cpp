#include "models/world/clocks.hpp"

#include <algorithm>
#include <cmath>

#include "models/errors.hpp"

namespace locksim::world {
namespace {

using sim::Summand;

constexpr sim::Topic origin_topic{"monotonic origin"};
// In plain time, a monotonic clock starts at one of so many readings, an hour apart.
constexpr int plain_origins = 16;
constexpr double hour = 3'600'000;

bool is_instant(const Summand& part) { return part.kind == Summand::Kind::instant; }

double largest_weight(const Sum& sum) {
  double weight = 0;
  for (const Summand& part : sum.parts) {
    if (is_instant(part)) weight = std::max(weight, std::abs(part.weight));
  }
  return weight;
}

Sum in_plain_time(World& world, Sum sum) {
  return world.setup.options.plain_time ? Sum(world.step->bounds(sum).min) : std::move(sum);
}

Millis error_in(double length, double rate) {
  return static_cast<Millis>(std::min<double>(std::abs(length), sim::longest_timer) * rate + 1e-6);
}

/// A rate is a share of what the clock shows, so it is a larger one of the true duration.
double share_of_true_duration(double rate) { return rate / (1 - rate); }

/// Any error of up to `rate` times the length.
Sum pick_error(World& world, double rate, const Sum& length) {
  if (length.is_constant()) {
    const Millis most = error_in(length.constant, rate);
    return most == 0 ? Sum() : pick_size(world, {-most, most});
  }
  sim::Step& step = *world.step;
  const Sum magnitude = step.at_most_zero(length * -1) ? length : length * -1;
  const Millis most = error_in(step.bounds(magnitude).max, rate);
  Sum error = pick_size(world, {-most, most});
  // The range fits the longest that the duration can be. This ties it to what it is.
  const Sum allowed = magnitude * rate;
  if (!step.at_most_zero(error - allowed) || !step.at_most_zero(error * -1 - allowed)) {
    world.abandon();
  }
  return error;
}

/// The earliest of the sum's instants that `counts`; now, if there is none.
template <class Test>
Sum oldest_instant(World& world, const Sum& sum, const Test& counts) {
  std::optional<Sum> oldest;
  for (const Summand& part : sum.parts) {
    if (!is_instant(part) || !counts(part)) continue;
    const Sum instant = Sum::of_instant(part.variable);
    if (!oldest || !world.step->at_most_zero(*oldest - instant)) oldest = instant;
  }
  return oldest ? *oldest : as_sum(world, world.now());
}

/// The error of a sum of durations. Whichever of them the clock measured, they lie between the
/// oldest instant and now.
Sum pick_error_of_durations(World& world, double rate, const Sum& sum) {
  const Sum oldest = oldest_instant(world, sum, [](const Summand&) { return true; });
  if (!world.setup.options.as_format_1) rate = share_of_true_duration(rate);
  return pick_error(world, rate, as_sum(world, world.now()) - oldest) * largest_weight(sum);
}

Term origin_of(World& world, int client) {
  if (!world.shortcuts.keeps(Feature::shared_monotonic_time)) return {};
  Term& origin = world.process_of(client).origin;
  if (!origin.is_nil()) return origin;
  if (world.setup.options.plain_time) {
    return origin = world.number(world.step->choose(origin_topic, plain_origins) * hour);
  }
  const Ref ref{Ref::quantity, world.step->origin().parts[0].variable};
  return origin = {world.constants.origin, world.arena.make(ref)};
}

/// Whether the epochs of the clocks decide the sign, whatever the instants are.
bool is_decided_by_epoch(const Sum& sum, double weight) {
  const double size = std::abs(sum.constant) / weight;
  if (sum.instant_weight() != 0) return size > longest_run;
  return std::abs(size - static_cast<double>(wall_epoch - monotonic_epoch)) < longest_run;
}

}  // namespace

Sum as_sum(World& world, Instant instant) { return in_plain_time(world, Sum::of_instant(instant)); }

Sum number_in(Term term) { return term.is_nil() ? Sum() : resolve(*term.shape->number, term.refs); }

Sum pick_size(World& world, Range range) { return in_plain_time(world, world.step->pick(range)); }

Term read_wall_clock(World& world, int client) {
  world.shortcuts.require(Feature::client_wall_clock);
  return world.number(as_sum(world, world.now()) +
                      number_in(world.process_at(client).clock.offset) +
                      static_cast<double>(wall_epoch));
}

Term read_monotonic_clock(World& world, int client) {
  const Term origin = origin_of(world, client);
  if (world.setup.options.plain_time) {
    return world.number(as_sum(world, world.now()) + number_in(origin) +
                        static_cast<double>(monotonic_epoch));
  }
  const Ref now{Ref::instant, world.now()};
  if (origin.is_nil()) return {world.constants.monotonic_time, world.arena.make(now)};
  const std::array refs{now, origin.refs[0]};
  return {world.constants.monotonic_time_from_origin, world.arena.copy(refs.data(), refs.size())};
}

Sum true_time_of(World& world, int client, const Sum& reading) {
  if (reading.constant < static_cast<double>(wall_epoch) / 2) {
    return reading - number_in(origin_of(world, client)) - static_cast<double>(monotonic_epoch);
  }
  world.shortcuts.require(Feature::client_wall_clock);
  return reading - number_in(world.process_at(client).clock.offset) -
         static_cast<double>(wall_epoch);
}

double drift_rate(const World& world, const Clock& clock) {
  return clock.drift == 0 ? 0 : world.scenario.faults[clock.drift - 1].rate;
}

Range drifted(const World& world, const Clock& clock, Millis length) {
  const Millis error = error_in(static_cast<double>(length), drift_rate(world, clock));
  return {length - error, length + error};
}

Sum drift_until(World& world, const Clock& clock, const Sum& end, Millis spread) {
  if (clock.drift == 0) return {};
  Sum length = end.constant;
  if (std::ranges::count_if(end.parts, is_instant) != 1) {
    length = end - oldest_instant(world, end, [](const Summand& part) { return part.weight > 0; });
  }
  return pick_error(world, drift_rate(world, clock), length + static_cast<double>(spread));
}

Sum measured_time_left(World& world, const Clock& clock, const Sum& due) {
  const Sum left = due - as_sum(world, world.now());
  return left + pick_error(world, share_of_true_duration(drift_rate(world, clock)), left);
}

Sum drift_in(World& world, const Clock& clock, const Sum& sum) {
  if (clock.drift == 0 || std::ranges::count_if(sum.parts, is_instant) < 2) return {};
  // Its schedules have no sizes for these errors, and count the ones that they have.
  if (world.setup.options.as_format_1) return {};
  return pick_error_of_durations(world, drift_rate(world, clock), sum);
}

const Clock& worst_clock(const World& world, const Clock& clock) {
  const Clock* worst = &clock;
  for (const Process& process : world.state.processes) {
    if (drift_rate(world, process.clock) > drift_rate(world, *worst)) worst = &process.clock;
  }
  return *worst;
}

Term with_durations_measured(World& world, const Clock& clock, Term value) {
  if (clock.drift == 0 || !value.shape->has_duration) return value;
  std::vector<Ref> refs(value.refs, value.refs + value.shape->slots);
  const Value measured = with_times_changed(decode(value.shape->text), [&](const Sum& time) {
    Sum error = drift_in(world, clock, resolve(time, value.refs));
    for (Summand& part : error.parts) {
      refs.push_back({Ref::quantity, part.variable});
      part.variable = static_cast<sim::Variable>(refs.size() - 1);
    }
    return time + error;
  });
  return world.shapes.intern(measured).fill(refs.data(), world.arena);
}

bool judge_at_most_zero(World& world, const Clock& clock, const Sum& sum) {
  if (sum.is_constant()) return sum.constant <= 0;
  if (std::ranges::count(sum.parts, Summand::Kind::origin, &Summand::kind) > 1) {
    throw NeedsPlainTime(
        "readings of now() from two processes are compared, but each monotonic clock counts from "
        "an origin of its own. Use wall_clock() for a time that other machines judge");
  }
  const double weight = largest_weight(sum);
  if (weight > 0 && is_decided_by_epoch(sum, weight)) return sum.constant < 0;
  if (sum.instant_weight() != 0) {
    throw NeedsPlainTime(
        "a program compares a clock reading with a fixed date, which cannot be checked for every "
        "timing. Compare it with another reading, or use `locksim simulate`");
  }
  if (clock.drift == 0 || weight == 0) return world.step->at_most_zero(sum);
  // Where one elapsed time is compared with a limit, the two are equal when it matters.
  const double rate = drift_rate(world, clock);
  Sum limit = sum;
  limit.parts.erase(std::remove_if(limit.parts.begin(), limit.parts.end(), is_instant),
                    limit.parts.end());
  if (world.setup.options.as_format_1) limit.parts.clear();
  const Sum error = std::ranges::count_if(sum.parts, is_instant) == 2
                        ? pick_error(world, rate, limit / weight) * weight
                        : pick_error_of_durations(world, rate, sum);
  return world.step->at_most_zero(sum + error);
}

}  // namespace locksim::world
