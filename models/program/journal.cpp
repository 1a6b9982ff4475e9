#include "models/program/journal.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace locksim::program {
namespace {

// Each further step of a method is a new state, so these keep a search finite.
constexpr int most_answers = 200;
constexpr std::size_t most_frames = 32;
constexpr std::size_t most_entries = 2000;
constexpr double largest_count = 256;
// A concrete run is limited only by what a step can carry.
constexpr std::size_t most_concrete_entries = 10'000;
constexpr std::size_t most_concrete_atoms = most_atoms - 500;

std::size_t count_atoms(const Value& value) {
  std::size_t count = value.number.parts.size() + (has_marks(value.text) ? 1 : 0);
  for (const Value& item : value.items) count += count_atoms(item);
  for (const auto& field : value.fields) count += count_atoms(field.second);
  return count;
}

}  // namespace

void append(Frame& frame, Recorded kind, Value value) {
  frame.kinds += static_cast<char>(kind);
  frame.history.push_back(std::move(value));
}

void Journal::rewind(Frame& frame, Oracle& oracle) {
  frame_ = &frame;
  oracle_ = &oracle;
  next_ = 0;
}

bool Journal::comes_next(Recorded kind) const {
  return replaying() && frame_->kinds[next_] == static_cast<char>(kind);
}

void Journal::diverged() const {
  lua_.refuse(
      "this method did something else when it was run again on the same answers. Keep state "
      "only in `self`, and compare tokens only with ==");
}

Value Journal::replay(Recorded kind) {
  if (!comes_next(kind)) diverged();
  return frame_->history[next_++];
}

void Journal::record(Recorded kind, Value value) {
  if (size() >= most_concrete_entries) refuse_long_run();
  if (lua_.searching && size() >= most_entries) {
    throw sim::CapReached(
        fmt::format("{}: one call of `{}` reads, compares or chooses over {} times", lua_.where(),
                    frame_->method, most_entries));
  }
  append(*frame_, kind, std::move(value));
  ++next_;
}

Value Journal::replay_or_record(Recorded kind, const std::function<Value()>& produce) {
  if (replaying()) return replay(kind);
  record(kind, produce());
  return frame_->history.back();
}

bool Journal::holds(Recorded kind, std::size_t position) const {
  return frame_->kinds.find(static_cast<char>(kind), position) != std::string::npos;
}

int Journal::answers(std::size_t position) const {
  double count = 0;
  for (; position < size(); ++position) {
    const auto kind = static_cast<Recorded>(frame_->kinds[position]);
    if (kind == Recorded::answer || kind == Recorded::returned) ++count;
    if (kind == Recorded::turns) count += frame_->history[position].items[2].number.constant;
  }
  return static_cast<int>(count);
}

bool Journal::is_beyond_search() const { return answers(0) >= most_answers; }

void Journal::truncate(std::size_t position) {
  frame_->kinds.resize(position);
  frame_->history.resize(position);
  next_ = position;
}

bool Journal::at_most_zero(const Sum& sum) {
  return replay_or_record(Recorded::oracle,
                          [&] { return Value::of_bool(oracle_->at_most_zero(sum)); })
      .flag;
}

int Journal::choose(int options) {
  const Value choice = replay_or_record(Recorded::oracle,
                                        [&] { return Value::of_number(oracle_->choose(options)); });
  return static_cast<int>(choice.number.constant);
}

int Journal::choose_order(int options) {
  const Recorded kind = comes_next(Recorded::order) ? Recorded::order : Recorded::open_order;
  const Value order = replay_or_record(kind, [&] {
    return Value::of_items(
        {Value::of_number(oracle_->choose_order(options)), Value::of_number(options)});
  });
  return static_cast<int>(order.items[0].number.constant);
}

std::string Journal::fresh_token() {
  return replay_or_record(Recorded::oracle,
                          [&] { return Value::of_string(oracle_->fresh_token()); })
      .text;
}

Sum Journal::remainder(const Sum& sum, Millis modulus) {
  return replay_or_record(Recorded::oracle,
                          [&] { return Value::of_number(oracle_->remainder(sum, modulus)); })
      .number;
}

void Journal::watch_growth(const Value& previous, const Value& next) const {
  if (!lua_.searching) return;
  if (previous.number == largest_count && next.number == largest_count + 1) {
    throw sim::CapReached(
        fmt::format("{}: a counter grew past {}. Stop counting once the count no longer matters",
                    lua_.where(), largest_count));
  }
  if (previous.items.size() == largest_count && next.items.size() > largest_count) {
    throw sim::CapReached(fmt::format("{}: a list grew past {} items. Drop the old ones",
                                      lua_.where(), largest_count));
  }
  for (std::size_t i = 0; i < std::min(previous.items.size(), next.items.size()); ++i) {
    watch_growth(previous.items[i], next.items[i]);
  }
  for (const auto& [key, field] : next.fields) {
    if (key.kind == Value::Kind::string) watch_growth(previous[key.text], field);
  }
}

void Journal::require_room(const std::vector<Frame>& frames) const {
  if (lua_.searching) {
    if (!is_beyond_search() && frames.size() < most_frames) return;
    throw sim::CapReached(fmt::format(
        "{0}: `{1}` goes on for over {2} steps, or its calls nest over {3} deep. Write an endless "
        "loop as a tail call, `return self:{1}()`, or with task.every",
        lua_.where(), frame_->method, most_answers, most_frames));
  }
  constexpr std::size_t entries_per_frame = 5;
  std::size_t entries = 0;
  std::size_t atoms = 0;
  for (const Frame& frame : frames) {
    entries += entries_per_frame + frame.history.size();
    for (const Value& item : frame.history) atoms += count_atoms(item);
  }
  if (entries >= most_concrete_entries || atoms >= most_concrete_atoms) refuse_long_run();
}

void Journal::refuse_long_run() const {
  throw sim::CapReached(fmt::format(
      "{0}: `{1}` has more to remember than a run can carry. Write its loop as a tail call, "
      "`return self:{1}()`, or with task.every",
      lua_.where(), frame_->method));
}

}  // namespace locksim::program
