#include "models/program/history.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace locksim::program {
namespace {

constexpr std::size_t most_entries = 2000;
constexpr double largest_count = 256;

}  // namespace

void append(Frame& frame, Entry kind, Value value) {
  frame.kinds += static_cast<char>(kind);
  frame.history.push_back(std::move(value));
}

void History::rewind(Frame& frame, Oracle& oracle) {
  frame_ = &frame;
  oracle_ = &oracle;
  next_ = 0;
}

bool History::comes_next(Entry kind) const {
  return replaying() && frame_->kinds[next_] == static_cast<char>(kind);
}

void History::diverged() const {
  lua_.refuse(
      "this method did something else when it was run again on the same answers. Keep state "
      "only in `self`, and compare tokens only with ==");
}

Value History::replay(Entry kind) {
  if (!comes_next(kind)) diverged();
  return frame_->history[next_++];
}

void History::record(Entry kind, Value value) {
  if (frame_->history.size() >= most_entries) {
    throw sim::CapReached(
        fmt::format("{}: one call of `{}` reads, compares or chooses over {} times", lua_.where(),
                    frame_->method, most_entries));
  }
  append(*frame_, kind, std::move(value));
  ++next_;
}

Value History::replay_or_record(Entry kind, const std::function<Value()>& produce) {
  if (replaying()) return replay(kind);
  record(kind, produce());
  return frame_->history.back();
}

bool History::at_most_zero(const Sum& sum) {
  return replay_or_record(Entry::oracle, [&] { return Value::of_bool(oracle_->at_most_zero(sum)); })
      .flag;
}

int History::choose(int options) {
  const Value choice =
      replay_or_record(Entry::oracle, [&] { return Value::of_number(oracle_->choose(options)); });
  return static_cast<int>(choice.number.constant);
}

std::string History::fresh_token() {
  return replay_or_record(Entry::oracle, [&] { return Value::of_string(oracle_->fresh_token()); })
      .text;
}

Sum History::remainder(const Sum& sum, Millis modulus) {
  return replay_or_record(Entry::oracle,
                          [&] { return Value::of_number(oracle_->remainder(sum, modulus)); })
      .number;
}

void watch_growth(const Value& previous, const Value& next, const std::string& where) {
  if (previous.number == largest_count && next.number == largest_count + 1) {
    throw sim::CapReached(
        fmt::format("{}: a counter grew past {}. Stop counting once the count no longer matters",
                    where, largest_count));
  }
  if (previous.items.size() == largest_count && next.items.size() > largest_count) {
    throw sim::CapReached(
        fmt::format("{}: a list grew past {} items. Drop the old ones", where, largest_count));
  }
  for (std::size_t i = 0; i < std::min(previous.items.size(), next.items.size()); ++i) {
    watch_growth(previous.items[i], next.items[i], where);
  }
  for (const auto& [key, field] : next.fields) {
    if (key.kind == Value::Kind::string) watch_growth(previous[key.text], field, where);
  }
}

}  // namespace locksim::program
