#pragma once

#include <string>
#include <string_view>
#include <vector>

// Small helpers for reading what users type, and for quoting it back to them.

namespace locksim {

std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);

std::vector<std::string> split(std::string_view text, char separator);

/// Equal but for case, spaces at the ends, and `-` for `_`.
bool same_name(std::string_view a, std::string_view b);

bool is_utf8(std::string_view text);

/// With control characters, direction overrides and broken UTF-8 written as escapes.
std::string printable(std::string_view text);
/// Printable, cut short if it is long, and in double quotes.
std::string in_quotes(std::string_view text);

/// The remedy for an unknown name: `Did you mean "ttl"?`, or else the list of valid names.
std::string suggestion(std::string_view name, const std::vector<std::string>& valid);

}  // namespace locksim
