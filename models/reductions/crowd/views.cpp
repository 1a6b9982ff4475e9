#include "models/reductions/crowd/views.hpp"

#include <cmath>

#include "models/redis/sharing.hpp"

namespace locksim::world {
namespace {

constexpr std::uint32_t most_data_slots = 64;

std::uint64_t tokens_in(std::string text) {
  std::uint64_t slots = 0;
  rename_atoms(text, [&](Atom atom) {
    if (atom.kind == AtomKind::token) slots |= slot_bit(atom.number);
    return atom;
  });
  return slots;
}

/// Whether a time that goes by this much in a millisecond always falls on a whole one.
bool is_on_grid(const Sum& time, double weight) {
  const auto fits = [&](double term) {
    // Thousandths are not exact in a double.
    return weight < 1 ? std::abs(std::remainder(term / weight, 1)) < 1e-3
                      : std::fmod(term, weight) == 0;
  };
  return fits(time.constant) && std::ranges::all_of(time.parts, fits, &sim::Summand::weight);
}

/// `number` as it stands in an outline, where it has this variable.
Sum in_outline(const Sum& number, bool in_database, sim::Variable variable, Outline::Slot& slot) {
  slot.number = number;
  Sum plain = number;
  if (redis::is_large_count(number) || (in_database && is_forgotten_count(number))) {
    plain.parts[0].variable = variable;
    return plain;
  }
  const double weight = number.instant_weight();
  if (weight <= 0 || std::abs(number.constant / weight - wall_epoch) > longest_run) {
    throw Unprovable{"a server stores a count, a duration or a reading of now() that varies"};
  }
  if (!is_on_grid(number, weight))
    throw Unprovable{"a server stores a time between two milliseconds"};
  slot.instant = number / weight - static_cast<double>(wall_epoch);
  plain = (Sum::of_instant(variable) + static_cast<double>(wall_epoch)) * weight;
  plain.whole = number.whole;
  return plain;
}

/// The view, with each slot's atom renumbered or its number replaced.
Value filled_view(const Shape& view, const std::vector<Outline::Slot>& slots) {
  std::string text = view.text;
  rename_atoms(text, [&](Atom atom) {
    const bool is_named = atom.kind == AtomKind::token || atom.kind == AtomKind::timer;
    return is_named ? Atom{atom.kind, slots[atom.number].position} : atom;
  });
  return with_times_changed(decode(text), [&](Sum number) {
    const Outline::Slot& slot = slots[number.parts[0].variable];
    number.parts[0].variable = slot.position;
    return slot.number.value_or(number);
  });
}

}  // namespace

Outline Views::make_outline(int server, const Shape& data) const {
  if (data.slots > most_data_slots) throw Unprovable{"a server holds too many tokens and times"};
  if (is_database(server) && !data.timers.empty()) throw Unprovable{"the database has timers"};
  const Value whole = decode(data.text);
  std::vector<Outline::Slot> numbers;
  const Pattern view = world_.shapes.intern(with_times_changed(
      is_database(server) ? whole : redis::shared_part(whole), [&](const Sum& sum) {
        const auto variable = static_cast<sim::Variable>(data.slots + numbers.size());
        return in_outline(sum, is_database(server), variable, numbers.emplace_back());
      }));
  Outline outline{view.shape};
  for (const std::uint32_t source : view.sources) {
    if (source >= data.slots) {
      outline.slots.push_back(numbers[source - data.slots]);
    } else if (data.kinds[source] == Ref::token) {
      outline.slots.push_back({source});
      outline.shared_tokens |= slot_bit(source);
    } else {
      outline.slots.push_back({.position = source, .instant = Sum::of_instant(source)});
    }
  }
  if (is_database(server)) return outline;
  for (const redis::Key& key : redis::unpack(whole).keys)
    outline.naming_tokens |= tokens_in(key.name);
  return outline;
}

const Outline& Views::outline(int server, Term data) {
  auto& outlines = outlines_.at(is_database(server) ? 1 : 0);
  const std::size_t id = data.shape->id;
  if (id >= outlines.size()) outlines.resize(2 * id + 1);
  if (!outlines[id]) outlines[id] = std::make_unique<Outline>(make_outline(server, *data.shape));
  return *outlines[id];
}

Term Views::without_crowd(int server, Term data, std::uint64_t owned, bool keeps_view) {
  const Outline& parts = outline(server, data);
  if (keeps_view && (parts.naming_tokens & ~owned) == 0) return data;
  if (is_database(server)) return {};
  const auto [kept, is_new] = kept_.try_emplace({data.shape, owned, keeps_view});
  if (is_new) {
    const auto is_owned = [&](const std::string& name) { return (tokens_in(name) & ~owned) == 0; };
    kept->second =
        world_.shapes.intern(redis::kept_part(decode(data.shape->text), is_owned, keeps_view));
  }
  return kept->second.fill(data.refs, world_.arena);
}

Term Views::with_view(int server, Term data, const Shape& view, std::span<const int> sources,
                      std::span<const Ref> new_atoms) {
  // Each slot's source, or else minus one less its position among these atoms.
  Few<Ref, 16> atoms(data.atoms().begin(), data.atoms().end());
  Few<int, 8> origins;
  for (std::uint32_t slot = 0, next = 0; slot < view.slots; ++slot) {
    if (!sources.empty() && sources[slot] != nobody) {
      origins.push_back(sources[slot]);
      continue;
    }
    const Ref atom = new_atoms[next++];
    const auto position = std::ranges::find(atoms, atom) - atoms.begin();
    if (position == std::ssize(atoms)) atoms.push_back(atom);
    origins.push_back(-1 - static_cast<int>(position));
  }
  const auto [placed, is_new] =
      placed_.try_emplace({is_database(server), data.shape, &view, origins});
  if (is_new) {
    std::vector<Outline::Slot> slots;
    for (const int origin : origins) {
      slots.push_back(origin >= 0 ? outline(server, data).slots[origin]
                                  : Outline::Slot{static_cast<std::uint32_t>(-1 - origin)});
    }
    const Value filled = filled_view(view, slots);
    placed->second = world_.shapes.intern(
        is_database(server) ? filled : redis::with_shared_part(decode(data.shape->text), filled));
  }
  return placed->second.fill(atoms.data(), world_.arena);
}

}  // namespace locksim::world
