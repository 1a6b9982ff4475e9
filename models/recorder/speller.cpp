#include "models/recorder/speller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/trace/record.hpp"

namespace locksim::world {

void Speller::clear() {
  owners_.clear();
  token_names_.clear();
  tokens_named_.clear();
}

void Speller::token_made(const TokenMade& made) {
  owners_[made.token.id] =
      made.client == nobody ? world_.server_name(made.server) : world_.client_name(made.client);
}

Millis Speller::value_of(const Sum& sum) {
  constexpr auto farthest = static_cast<double>(farthest_deadline);
  return std::llround(std::clamp(world_.step->bounds(sum).min, -farthest, farthest));
}

Value Speller::spell(Term term) { return spell(decode(term.shape->text), term.refs); }

Value Speller::spell(Value value, const Ref* refs) {
  value.number = world_.step->bounds(resolve(value.number, refs)).min;
  value.text = spell(value.text, refs);
  for (Value& item : value.items) item = spell(std::move(item), refs);
  for (auto& [key, field] : value.fields) {
    key = spell(std::move(key), refs);
    field = spell(std::move(field), refs);
  }
  return value;
}

std::string Speller::spell(const std::string& text, const Ref* refs) {
  const auto name = [&](Atom atom) {
    const std::uint32_t id = refs[atom.number].id;
    if (atom.kind != AtomKind::token) return fmt::to_string(time_of(id));
    const std::string& owner = owners_[id];
    std::string& known = token_names_[id];
    // The dash keeps the first token of "r1" apart from the eleventh of "r".
    const bool ends_in_digit = !owner.empty() && std::isdigit(owner.back()) != 0;
    if (known.empty()) {
      known = fmt::format("{}{}{}", owner, ends_in_digit ? "-" : "", ++tokens_named_[owner]);
    }
    return known;
  };
  return spell_out(text, name,
                   [&](const Sum& sum) { return world_.step->bounds(resolve(sum, refs)).min; });
}

}  // namespace locksim::world
