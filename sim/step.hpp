#pragma once

#include <string_view>

#include "sim/schedule.hpp"
#include "sim/sum.hpp"

namespace locksim::sim {

using Instant = Variable;

inline constexpr Instant no_instant = UINT32_MAX;
/// When an event is due that may happen at any moment, or never.
inline constexpr Instant any_time = UINT32_MAX - 1;

/// What a choice is about. Saved schedules name it, so they survive choices being added.
struct Topic {
  enum class Kind : std::uint8_t {
    ordinary,
    fault,      ///< Every option but 0 makes a fault strike.
    reduction,  ///< Asked only by a reduced model, so no part of a schedule.
  };
  std::string_view name;
  Kind kind = Kind::ordinary;
};

struct Extent {
  double min = 0;
  double max = 0;
};

/// Time and chance, as a model sees them while it handles one event. They are numbers in a
/// simulation or a replay, and all their values at once in a search.
class Step {
 public:
  virtual ~Step() = default;

  virtual Instant now() = 0;
  /// A new instant to schedule an event at. Unless the delay is one number, nothing may be asked
  /// about the instant before that event fires.
  virtual Instant after(Instant from, Range delay) = 0;
  /// Like `after`, from a point in time that is not before now to `spread` later.
  virtual Instant at(const Sum& point, Millis spread) = 0;
  /// An instant for an event that may happen at any time from now on.
  virtual Instant whenever() = 0;
  /// Decides now when an instant from `after` or `at` falls, so that it may be asked about.
  virtual void fix(Instant /*due*/) {}
  /// When a fault that begins now is over. Traces keep it short.
  virtual Instant lasts(Range duration) = 0;
  /// A number in the range, which the model may use many times. Traces keep it near zero.
  virtual Sum pick(Range range) = 0;

  /// Option 0 is the one in which nothing special happens.
  virtual int choose(const Topic& topic, int options) = 0;
  /// The instants of `sum` must have a total weight of zero.
  virtual bool at_most_zero(const Sum& sum) = 0;
  virtual Sum remainder(const Sum& sum, Millis modulus) = 0;
  /// Limits that the sum is known to keep. They meet when time is concrete.
  virtual Extent bounds(const Sum& sum) = 0;

  /// A new Summand::Kind::origin.
  Sum origin() {
    Sum sum = remainder({}, 1);
    sum.parts[0].kind = Summand::Kind::origin;
    return sum;
  }

  // A reduced model leaves out events and choices. While the step `writes_schedule`, the model says
  // where they belong, so that the schedule can be replayed without reductions.

  [[nodiscard]] virtual bool writes_schedule() const { return false; }
  /// Without reductions, this choice is made here, and takes option 0.
  virtual void decline(const Topic& /*topic*/) {}
  /// Without reductions, the event called `name` happens at `due`, in place of any event due then.
  virtual void stands_for(Instant /*due*/, const EventName& /*name*/) {}
  /// Without reductions, the choices that follow are made by the event at `due`; with `no_instant`,
  /// by the present one again.
  virtual void choose_for(Instant /*due*/) {}
};

}  // namespace locksim::sim
