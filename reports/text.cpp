#include "reports/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace locksim::reports {
namespace {

/// How many bytes of printable text fit in `width`.
std::size_t fitting_bytes(std::string_view text, int width) {
  std::size_t bytes = 0;
  while (bytes < text.size()) {
    const Character next = first_character(text.substr(bytes));
    width -= utf8proc_charwidth(next.code);
    if (width < 0) break;
    bytes += next.bytes;
  }
  return bytes;
}

}  // namespace

std::string xml_escape(std::string_view text) {
  constexpr std::pair<const char*, const char*> entities[] = {
      {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}};
  std::string escaped = printable(text);
  for (const auto& [character, entity] : entities) boost::replace_all(escaped, character, entity);
  return escaped;
}

std::string xml_escape_lines(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) line = xml_escape(line);
  return join(lines, "\n");
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%";
  if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(text);
  }
  return "'" + boost::replace_all_copy(std::string(text), "'", "'\\''") + "'";
}

int display_width(std::string_view text) {
  const std::string shown = printable(text);
  int width = 0;
  for (std::string_view rest = shown; !rest.empty();) {
    const Character next = first_character(rest);
    width += utf8proc_charwidth(next.code);
    rest.remove_prefix(next.bytes);
  }
  return width;
}

std::string truncate(std::string_view text, int width) {
  std::string shown = printable(text);
  if (fitting_bytes(shown, width) == shown.size()) return shown;
  const int dots = std::clamp(width, 0, 3);
  return shown.substr(0, fitting_bytes(shown, width - dots)).append(dots, '.');
}

std::string pad(std::string_view text, int width) {
  return printable(text).append(std::max(0, width - display_width(text)), ' ');
}

std::vector<std::string> wrap(std::string_view text, int width) {
  const std::string shown = printable(text);
  std::vector<std::string> lines;
  std::string_view rest = shown;
  do {
    std::size_t end = fitting_bytes(rest, std::max(width, 2));
    if (end < rest.size()) {
      std::size_t space = rest.rfind(' ', end);
      // A unit stays with its number.
      const std::string_view word =
          rest.substr(space + 1, rest.find_first_of(" ,.;:)", space + 1) - space - 1);
      if (space != std::string_view::npos && space > 0 && (word == "s" || word == "ms")) {
        space = rest.rfind(' ', space - 1);
      }
      if (space != std::string_view::npos && space > 0) end = space;
    }
    lines.emplace_back(rest.substr(0, end));
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', end), rest.size()));
  } while (!rest.empty());
  return lines;
}

}  // namespace locksim::reports
