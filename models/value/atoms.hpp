#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "sim/sum.hpp"

// Tokens, timers and times travel inside ordinary strings, as marks made of bytes that UTF-8 never
// uses. So `..`, `==` and table keys work on them, and a state can be renamed without parsing it.
// The number in a mark is valid only within one call of a program or a service: such code may
// test marks for equality, but never order them or look inside.

namespace locksim {

using sim::Millis;
using sim::Range;
using sim::Sum;

enum class AtomKind : std::uint8_t { token, instant, quantity, timer };

/// All kinds share one numbering. A timer is an instant at which its server must be called.
struct Atom {
  AtomKind kind = AtomKind::token;
  std::uint32_t number = 0;
  bool operator==(const Atom&) const = default;
};

inline constexpr std::size_t mark_size = 5;
inline constexpr std::uint32_t most_atoms = 4096;

std::string mark(Atom atom);
/// The atom, if `text` is exactly one mark.
std::optional<Atom> as_atom(std::string_view text);

/// A constant becomes its digits, as Redis would write them; any other sum becomes a time mark.
std::string to_text(const Sum& sum);
/// The sum, if `text` is exactly one time mark.
std::optional<Sum> as_time(std::string_view text);

/// The size of the mark that opens `text`, a time's included, or 0.
std::size_t mark_length(std::string_view text);
bool has_marks(std::string_view text);
bool has_token(std::string_view text);
bool has_time(std::string_view text);
/// `text` without the numbers in its marks: a sort key that renaming does not change.
std::string masked(std::string_view text);

/// Replaces each atom in place, those inside time marks too.
/// Throws InputError if a mark has been cut apart.
void rename_atoms(std::string& text, const std::function<Atom(Atom)>& rename);

/// `text` with each time in it replaced.
std::string change_times(std::string_view text, const std::function<Sum(const Sum&)>& change);

/// Replaces each token, timer and time by text that people and real servers can read.
std::string spell_out(std::string_view text, const std::function<std::string(Atom)>& name,
                      const std::function<double(const Sum&)>& evaluate);

}  // namespace locksim
