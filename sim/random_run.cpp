#include "sim/random_run.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

#include "sim/search.hpp"

namespace locksim::sim {
namespace {

// From here on, the longest timer could be taken for one that never fires.
constexpr Millis latest_time = forever / 4;

}  // namespace

RunEnd RandomRun::run(std::uint64_t seed, std::uint64_t most_events, Schedule* schedule) {
  seed_ = XXH3_64bits(&seed, sizeof seed);
  draws_ = 0;
  schedule_ = schedule;
  if (schedule_ != nullptr) schedule_->assign(1, {});
  const auto actors = static_cast<std::uint64_t>(model_.actors());
  // Some races need clients to start within a round trip, others a whole lease apart.
  span_ = (2 * model_.time_scale()) >> (below(2) == 0 ? 0 : below(12));
  fault_odds_ = actors << below(4);
  tournament_.assign(2 * std::bit_ceil(actors), {});
  next_of_.resize(actors);
  events_ = 0;
  reset();
  model_.take_touched();  // What the last run left there would change the order of draws.
  Outcome outcome = model_.start(*this);
  while (outcome == Outcome::going_on && !model_.settled()) {
    if (events_ == most_events || time() > latest_time) return RunEnd::unfinished;
    if (limits_ != nullptr && events_ % 64 == 63 && passed_limit(*limits_, {}) != Stop::none)
      return RunEnd::unfinished;
    outcome = next();
  }
  return outcome == Outcome::violation ? RunEnd::violation : RunEnd::clean;
}

Outcome RandomRun::next() {
  for (const int actor : model_.take_touched()) refresh(actor);
  const Turn turn = tournament_[1];
  if (turn.due == forever) return Outcome::over;
  if (below(fault_odds_) == 0) {
    scratch_.clear();
    model_.faults(scratch_);
    if (!scratch_.empty()) {
      const Event fault = scratch_[below(scratch_.size())];
      return fire(fault, within({time(), turn.due}));
    }
  }
  return fire(next_of_[turn.actor], turn.due);
}

Outcome RandomRun::fire(const Event& event, Millis at) {
  ++events_;
  arrive(event.due, at);
  if (schedule_ != nullptr) schedule_->push_back({at, model_.name(event.id), {}});
  return model_.fire(event.id, *this);
}

void RandomRun::refresh(int actor) {
  scratch_.clear();
  model_.events_of(actor, scratch_);
  Turn turn{.actor = actor};
  for (const Event& event : scratch_) {
    if (window(event.due).min > turn.due) continue;
    const Turn other{window(event.due).min, static_cast<std::uint32_t>(random()), actor};
    if (other >= turn) continue;
    turn = other;
    next_of_[actor] = event;
  }
  for (std::size_t place = tournament_.size() / 2 + actor; place > 0; place /= 2) {
    tournament_[place] = turn;
    if (tournament_[place ^ 1U] < turn) turn = tournament_[place ^ 1U];
  }
}

// Hashing a counter costs nothing to seed, which matters when a run is a dozen events long.
std::uint64_t RandomRun::random() {
  ++draws_;
  return XXH3_64bits_withSeed(&draws_, sizeof draws_, seed_);
}

std::uint64_t RandomRun::below(std::uint64_t count) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(random()) * count >> 64U);
}

// Races live at the ends of ranges, so half of all draws fall on one.
Millis RandomRun::within(Range range) {
  switch (below(4)) {
    case 0:
      return range.min;
    case 1:
      return range.max;
    default:
      return range.min + static_cast<Millis>(below(range.max - range.min + 1));
  }
}

Range RandomRun::place(Range window) {
  const Millis at =
      window.max == forever ? window.min + static_cast<Millis>(below(span_ + 1)) : within(window);
  return {at, at};
}

Millis RandomRun::draw(std::string_view topic, Range range) {
  const Millis value = within(range);
  note(topic, value);
  return value;
}

int RandomRun::choose(const Topic& topic, int options) {
  std::uint64_t option = 0;
  if (topic.kind != Topic::Kind::fault) {
    option = below(options);
  } else if (below(fault_odds_) == 0) {
    option = 1 + below(options - 1);
  }
  note(topic.name, static_cast<Millis>(option));
  return static_cast<int>(option);
}

void RandomRun::note(std::string_view topic, Millis value) {
  if (schedule_ != nullptr) schedule_->back().choices.push_back({std::string(topic), value});
}

}  // namespace locksim::sim
