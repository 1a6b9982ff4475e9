#include "models/world/terms/term.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/value/oracle.hpp"

namespace locksim::world {
namespace {

Ref::Kind kind_of(AtomKind kind) {
  if (kind == AtomKind::token) return Ref::token;
  return kind == AtomKind::quantity ? Ref::quantity : Ref::instant;
}

void collect_counts(const Value& value, std::vector<std::int64_t>& counts) {
  std::int64_t count = 0;
  const char* end = value.text.data() + value.text.size();
  if (value.kind == Value::Kind::number && value.number.is_constant() && value.number.whole) {
    count = static_cast<std::int64_t>(std::clamp(value.number.constant, 0.0, 0x1p62));
  } else if (std::from_chars(value.text.data(), end, count).ptr != end) {
    count = 0;
  }
  if (count > 0) counts.push_back(count);
  for (const Value& item : value.items) collect_counts(item, counts);
  for (const auto& field : value.fields) collect_counts(field.second, counts);
}

void describe_time(const Sum& time, Shape& shape) {
  int instants = 0;
  double scale = 0;
  for (const sim::Summand& part : time.parts) {
    if (part.kind != sim::Summand::Kind::instant) continue;
    ++instants;
    scale = std::max(scale, std::abs(part.weight));
  }
  const double beside_wall_clock = time.constant - time.instant_weight() * wall_epoch;
  shape.has_duration |= instants > 1;
  shape.has_monotonic_time |= std::abs(beside_wall_clock) > longest_run * scale;
}

void describe(Shape& shape) {
  const Value value = decode(shape.text);
  if (value.kind == Value::Kind::number) shape.number = value.number;
  shape.is_yes = value.truthy() && !value.is_error() && shape.number != Sum(0);
  const std::string& error = value["err"].text;
  shape.is_mistake =
      error.starts_with("ERR ") || error.starts_with("WRONGTYPE") || error.starts_with("CROSSSLOT");
  collect_counts(value, shape.counts);
  change_times(shape.text, [&](const Sum& time) { return describe_time(time, shape), time; });
}

}  // namespace

const Shape nil_shape{.text = "_"};

bool Term::mentions(Ref ref) const { return std::ranges::count(atoms(), ref) > 0; }

bool Term::operator==(const Term& other) const {
  return shape == other.shape && std::ranges::equal(atoms(), other.atoms());
}

Sum resolve(const Sum& sum, const Ref* refs) {
  Sum resolved;
  resolved.constant = sum.constant;
  resolved.whole = sum.whole;
  for (sim::Summand part : sum.parts) {
    part.variable = refs[part.variable].id;
    resolved.add(part);
  }
  return resolved;
}

Value with_times_changed(Value value, const std::function<Sum(const Sum&)>& change) {
  if (!value.number.is_constant()) value.number = change(value.number);
  value.text = change_times(value.text, change);
  for (Value& item : value.items) item = with_times_changed(std::move(item), change);
  for (auto& field : value.fields) {
    field.second = with_times_changed(std::move(field.second), change);
  }
  return value;
}

Pattern ShapeTable::intern(const Value& value) {
  Pattern pattern;
  if (value.is_nil()) return pattern;
  Shape shape{.text = encode(value)};
  rename_atoms(shape.text, [&](Atom atom) {
    const auto slot = static_cast<std::uint32_t>(std::ranges::find(pattern.sources, atom.number) -
                                                 pattern.sources.begin());
    if (slot == pattern.sources.size()) {
      pattern.sources.push_back(atom.number);
      shape.kinds.push_back(kind_of(atom.kind));
    }
    if (atom.kind == AtomKind::timer && std::ranges::count(shape.timers, slot) == 0) {
      shape.timers.push_back(slot);
    }
    return Atom{atom.kind, slot};
  });

  const std::scoped_lock lock(mutex_);
  if (const auto known = by_text_.find(shape.text); known != by_text_.end()) {
    pattern.shape = known->second;
    return pattern;
  }
  shape.id = static_cast<std::uint32_t>(shapes_.size() + 1);
  shape.slots = static_cast<std::uint32_t>(shape.kinds.size());
  shape.hash = XXH3_64bits(shape.text.data(), shape.text.size());
  describe(shape);
  bytes_ += sizeof(Shape) + shape.text.capacity() + 8 * (shape.slots + shape.counts.size()) + 96;
  pattern.shape = &shapes_.emplace_back(std::move(shape));
  by_text_.emplace(pattern.shape->text, pattern.shape);
  return pattern;
}

const Shape& ShapeTable::at(std::uint32_t id) {
  const std::scoped_lock lock(mutex_);
  return id == 0 ? nil_shape : shapes_[id - 1];
}

}  // namespace locksim::world
