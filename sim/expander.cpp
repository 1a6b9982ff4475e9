#include "sim/expander.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/zone_sums.hpp"

// The last instant of a zone whose state is open-ended stands for `any_time`: all that is known
// of it is that it is not before the last event.

namespace locksim::sim {

void Expander::open_start() {
  const Bound zero = 0;
  origin_.assign({&zero, 1});
  at_start_ = true;
  events_.assign(1, {.due = 0});
  pending_.assign(1, 0);
  origin_.find_slack(pending_, slack_);
  next_event_ = 0;
  forks_.clear();
}

void Expander::open(std::string_view bytes, ZoneView zone, bool closed) {
  origin_.assign(zone);
  if (!closed) origin_.close();
  at_start_ = false;
  model_.load(bytes);
  all_events(model_, events_);
  model_.mark_redundant(events_, *this);
  pending_.clear();
  for (Event& event : events_) {
    if (event.due == any_time) event.due = zone.size - 1;
    if (pending_.empty() || pending_.back() != event.due) pending_.push_back(event.due);
  }
  origin_.find_slack(pending_, slack_);
  next_event_ = 0;
  forks_.clear();
}

bool Expander::next() {
  if (!next_branch() && !next_event()) return false;
  run();
  return true;
}

bool Expander::next_branch() {
  while (!forks_.empty() && forks_.back().taken + 1 == forks_.back().options) forks_.pop_back();
  if (forks_.empty()) return false;
  ++forks_.back().taken;
  ++transition_.branch;
  return true;
}

bool Expander::next_event() {
  while (next_event_ < events_.size()) {
    const Event& event = events_[next_event_++];
    if (event.redundant || slack_[event.due] < 0) continue;
    transition_ = {event.id, 0};
    now_ = event.due;
    return true;
  }
  return false;
}

void Expander::repeat(Transition transition, Transcript& transcript) {
  next_event_ = std::ranges::find(events_, transition.event, &Event::id) - events_.begin();
  forks_.clear();
  transcript_ = &transcript;
  for (std::uint32_t branch = 0; branch <= transition.branch; ++branch) {
    transcript.clear();
    next();
  }
  transcript_ = nullptr;
}

void Expander::run() {
  zone_.assign_with_first(origin_, now_, slack_);
  forks_passed_ = 0;
  next_quantity_ = first_new_quantity;
  if (failure_) failure_ = nullptr;
  try {
    if (at_start_) {
      outcome_ = model_.start(*this);
    } else {
      model_.rewind();
      outcome_ = model_.fire(transition_.event, *this);
    }
    if (outcome_ == Outcome::going_on) store_successor();
  } catch (const NoTimingLeft&) {
    outcome_ = Outcome::over;
  } catch (const std::runtime_error&) {
    outcome_ = Outcome::over;
    failure_ = std::current_exception();
  }
}

void Expander::store_successor() {
  model_.save(snapshot_, *this);
  const auto horizon = static_cast<Bound>(precision_.horizon.load(std::memory_order_relaxed));
  for (std::size_t i = 0; i < snapshot_.instants.size(); ++i) {
    if (snapshot_.pending[i] == 0) zone_.extrapolate(snapshot_.instants[i], now_, horizon);
  }
  kept_.assign(snapshot_.instants.begin(), snapshot_.instants.end());
  if (snapshot_.open_ended) kept_.push_back(zone_.add(now_, {0, forever}));
  successor_ = zone_.project(kept_, cells_);
}

bool Expander::narrow_origin(const ZoneView* target, bool loosely, std::vector<Bound>& origin) {
  std::vector<Bound> cells;
  ZoneView loose;
  if (loosely && target != nullptr) {
    std::vector<Instant> places;
    for (Instant place = 0; place < kept_.size(); ++place) {
      if (place < snapshot_.pending.size() && snapshot_.pending[place] == 0) continue;
      kept_[places.size()] = kept_[place];
      places.push_back(place);
    }
    target = &(loose = Zone(*target).project(places, cells));
  }
  // The instants of the origin are all still in the zone, so no backward operator is needed.
  if (target != nullptr && !zone_.intersect(kept_, *target)) return false;
  std::vector<Instant> before(origin_.size());
  std::iota(before.begin(), before.end(), 0);
  origin.resize(zone_.project(before, origin).area());
  return true;
}

int Expander::fork(int options) {
  if (options <= 1) return 0;
  if (forks_passed_ == forks_.size()) forks_.push_back({0, options});
  return forks_[forks_passed_++].taken;
}

template <class Answer>
Answer Expander::noted(Answer answer) {
  if (transcript_ != nullptr) transcript_->push_back(static_cast<double>(answer));
  return answer;
}

void Expander::require_at_most_zero(const Sum& sum) {
  if (!constrain_at_most_zero(zone_, sum)) throw NoTimingLeft{};
}

void Expander::note_constant(const Sum& sum) {
  double size = std::abs(sum.constant);
  double scale = 0;
  for (const Summand& part : sum.parts) {
    if (part.kind == Summand::Kind::instant) {
      scale = std::max(scale, std::abs(part.weight));
    } else {
      size +=
          std::abs(part.weight) * static_cast<double>(std::max(part.range.max, -part.range.min));
    }
  }
  if (scale == 0) return;
  const auto needed = static_cast<Millis>(std::min(size / scale + 1, largest_bound / 2.0));
  if (needed <= precision_.horizon.load(std::memory_order_relaxed)) return;
  precision_.horizon = std::min<Millis>(needed + needed / 2, largest_bound / 2);
  throw StartOver{};
}

Instant Expander::at(const Sum& point, Millis spread) {
  Instant instant = no_instant;
  if (point.parts.size() == 1 && point.parts[0].variable == now_) {
    const auto delay = static_cast<Millis>(std::floor(point.constant));
    instant = zone_.add(now_, {delay, delay + spread});
  } else {
    note_constant(point);
    instant = zone_.add();
    const Sum late = Sum::of_instant(instant) - point;
    require_at_most_zero(late - static_cast<double>(spread));
    require_at_most_zero(late * -1 - (1 - least_positive(late)));
  }
  if (!zone_.constrain(now_, instant, 0)) throw NoTimingLeft{};
  return instant;
}

Sum Expander::pick(Range range) {
  precision_.picked.store(true, std::memory_order_relaxed);
  const Millis count = range.max - range.min + 1;
  if (precision_.pieces == 0) {
    range.min = range.max = fork(count > 1 ? 2 : 1) == 0 ? range.min : range.max;
  } else {
    const Millis pieces = std::min<Millis>(precision_.pieces, count);
    const Millis piece = fork(static_cast<int>(pieces));
    range = {range.min + count * piece / pieces, range.min + count * (piece + 1) / pieces - 1};
  }
  noted(range.min);
  noted(range.max);
  if (range.min == range.max) return static_cast<double>(range.min);
  return Sum::of_quantity(Summand::Kind::size, next_quantity_++, range);
}

int Expander::choose(const Topic& /*topic*/, int options) { return noted(fork(options)); }

bool Expander::at_most_zero(const Sum& sum) {
  note_constant(sum);
  const double step = least_positive(sum);
  if (upper_bound(zone_, sum) < step / 2) return noted(true);
  if (lower_bound(zone_, sum) > step / 2) return noted(false);
  const bool answer = fork(2) == 0;
  require_at_most_zero(answer ? sum : Sum(step) - sum);
  return noted(answer);
}

Sum Expander::remainder(const Sum& /*sum*/, Millis modulus) {
  return Sum::of_quantity(Summand::Kind::remainder, next_quantity_++, {0, modulus - 1});
}

Extent Expander::bounds(const Sum& sum) {
  return {noted(lower_bound(zone_, sum)), noted(upper_bound(zone_, sum))};
}

bool Expander::tends_earlier(Instant left, Instant right) {
  return noted(zone_.at(left, right) < zone_.at(right, left));
}

bool Expander::interchangeable(std::span<const std::pair<Instant, Instant>> pairs) {
  kept_.resize(origin_.size());
  std::iota(kept_.begin(), kept_.end(), 0);
  for (const auto& [left, right] : pairs) {
    kept_[left] = right;
    kept_[right] = left;
  }
  for (const auto& [left, right] : pairs) {
    if (kept_[left] != right || kept_[right] != left) return false;
    for (Instant j = 0; j < origin_.size(); ++j) {
      if (origin_.at(left, j) != origin_.at(right, kept_[j])) return false;
      if (origin_.at(j, left) != origin_.at(kept_[j], right)) return false;
    }
  }
  return true;
}

}  // namespace locksim::sim
