#pragma once

#include <optional>
#include <string_view>

#include "models/value/text_pattern.hpp"

// Reading the patterns of Lua's string library.

namespace locksim::lua {

/// The most steps that Lua's matcher can take: it cannot be interrupted once it has begun.
double worst_matching_steps(std::size_t length, std::string_view pattern, bool anchored);

/// Nothing for a pattern that holds a mark, whose `-` and `+` would be operators, or that uses
/// `%b`, `%f` or a back reference. Captures are left out.
std::optional<TextPattern> read_pattern(std::string_view pattern, bool anchored);
/// For `find` without patterns.
TextPattern plain_pattern(std::string_view text);

}  // namespace locksim::lua
