#include "models/world/machine.hpp"

#include "models/world/clocks.hpp"

namespace locksim::world {
namespace {

constexpr sim::Topic program_choice{"choice"};
constexpr sim::Topic order_choice{"order"};

Instant set_timer(World& world, const Clock& clock, Sum due) {
  const Sum now = as_sum(world, world.now());
  // A fixed date is years away, so it makes no difference from when in the run it is counted.
  if (due.instant_weight() == 0 && !world.setup.options.plain_time) due = due + now;
  if (due.constant > now.constant + sim::longest_timer) {
    due = now + static_cast<double>(sim::longest_timer);
  }
  return world.step->at(due + drift_until(world, clock, due), 0);
}

}  // namespace

int MachineAnswerer::answer(const Query& query, const Sum& sum) {
  const auto options = static_cast<int>(query.number);
  if (query.kind == Query::Kind::choose) return world_.step->choose(program_choice, options);
  if (query.kind == Query::Kind::choose_order) return world_.step->choose(order_choice, options);
  return judge_at_most_zero(world_, clock_, sum) ? 1 : 0;
}

Ref MachineAnswerer::make(const Query& query, const Sum& sum) {
  switch (query.kind) {
    case Query::Kind::now:
      return {Ref::instant, world_.now()};
    case Query::Kind::remainder:
      return {Ref::quantity, world_.step->remainder(sum, query.number).parts[0].variable};
    case Query::Kind::timer:
      return {Ref::instant, set_timer(world_, clock_, sum)};
    case Query::Kind::measured_deadline: {
      const Sum left = measured_time_left(world_, clock_, sum);
      return {Ref::instant, world_.step->at(as_sum(world_, world_.now()) + left, 0)};
    }
    default:
      return world_.fresh_token(client_, server_);
  }
}

void rethrow_at(const std::string& source) {
  try {
    throw;
  } catch (const NeedsPlainTime& error) {
    throw NeedsPlainTime(source + ": " + error.what());
  } catch (const InputError& error) {
    throw InputError(source + ": " + error.what());
  } catch (const sim::CapReached& error) {
    throw sim::CapReached(source + ": " + error.what());
  }
}

}  // namespace locksim::world
