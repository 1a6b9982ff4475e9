#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/text/duration.hpp"
#include "sim/text/text.hpp"

// Escaping text, and fitting it to a width. Widths are terminal columns: a Chinese character takes
// two.

namespace locksim::reports {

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

}  // namespace locksim::reports
