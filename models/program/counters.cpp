#include "models/program/counters.hpp"

#include <algorithm>
#include <cmath>

#include "models/program/continuation.hpp"

namespace locksim {
namespace {

// A nested hold or a number of replicas stays below this, and its exact value matters.
constexpr int few = 3;
constexpr Range any_count{-(Millis{1} << 52), Millis{1} << 52};

bool is_forgotten(const sim::Summand& part) { return part.range == any_count; }

}  // namespace

bool is_forgotten_count(const Sum& number) {
  return number.parts.size() == 1 && is_forgotten(number.parts[0]) && number.parts[0].weight == 1 &&
         number.constant == 0;
}

bool Counters::is_counter(const std::string& place, double value) {
  if (std::abs(value) > largest_unknown_count) return false;
  if (forgotten_.contains(place)) return true;
  if (frozen_) return false;
  std::set<double>& values = values_[place];
  values.insert(value);
  const bool steps = value > few && (values.contains(value - 1) || values.contains(value + 1));
  if (!steps && values.size() <= few) return false;
  forgotten_.insert(place);
  return true;
}

void Counters::blur_fields(Value& table, const std::string& owner, Oracle& oracle) {
  for (auto& [name, field] : table.fields) blur(field, owner + "." + masked(name.text), oracle);
}

bool Counters::has_found_in_programs() const {
  const std::string driver = std::to_string(program::driver_object) + ":";
  return !std::ranges::all_of(forgotten_, [&](auto& place) { return place.starts_with(driver); });
}

void Counters::blur(Value& value, const std::string& place, Oracle& oracle) {
  const Sum& number = value.number;
  if (value.kind != Value::Kind::number || !number.whole) return;
  if (number.is_constant()) {
    if (!is_counter(place, number.constant)) return;
  } else if (is_forgotten_count(number) || !std::ranges::all_of(number.parts, is_forgotten)) {
    return;
  }
  value.number = oracle.unknown(any_count);
}

}  // namespace locksim
