#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/time_text.hpp"

// Text as every format needs it. Widths are terminal columns: a Chinese character takes two.

namespace locksim::reports {

using sim::duration_text;
using sim::time_text;

/// "1,234 states", "1 state".
std::string count_text(std::uint64_t count, std::string_view noun);

/// One line of valid UTF-8 that does nothing but show: control characters, line breaks, direction
/// overrides and stray bytes are written out, as \n, \x1b or \u202e. Idempotent.
std::string printable(std::string_view text);
/// Printable, and safe in the content and the quoted attributes of XML, SVG and HTML.
std::string xml_escape(std::string_view text);
/// The same, but line breaks stay.
std::string xml_escape_lines(std::string_view text);
/// One word for a POSIX shell.
std::string shell_word(std::string_view text);

/// The width of `printable(text)`.
int display_width(std::string_view text);
/// Printable, and cut with "..." if it is wider than `width`.
std::string truncate(std::string_view text, int width);
/// Printable, with spaces after it up to `width`.
std::string pad(std::string_view text, int width);
/// Printable lines no wider than `width`, broken at spaces where there are any. At least one.
std::vector<std::string> wrap(std::string_view text, int width);

std::vector<std::string> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

}  // namespace locksim::reports
