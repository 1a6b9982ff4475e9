#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Reading what users type, and wording what they are shown.

namespace locksim {

std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// "a", "a and b", "a, b and c".
std::string listing(const std::vector<std::string>& parts);
/// " (detail)", or nothing.
std::string aside(const std::string& detail);
/// "1,234 states", "1 state".
std::string count_text(std::uint64_t count, std::string_view noun);

/// Equal but for case, spaces at the ends, and `-` for `_`.
bool same_name(std::string_view a, std::string_view b);

struct Character {
  std::int32_t code = -1;  ///< Negative for a byte that is not UTF-8.
  std::size_t bytes = 1;
};

Character first_character(std::string_view text);
bool is_utf8(std::string_view text);

/// One line of valid UTF-8 that does nothing but show: control characters, line breaks, direction
/// overrides and stray bytes are written out, as \n, \x1b or \u202e. Idempotent.
std::string printable(std::string_view text);
/// Printable, cut short if it is long, and in double quotes.
std::string in_quotes(std::string_view text);

/// The remedy for an unknown name: `Did you mean "ttl"?`, or else the list of valid names.
std::string suggestion(std::string_view name, const std::vector<std::string>& valid);

}  // namespace locksim
