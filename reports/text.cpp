#include "reports/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace locksim::reports {
namespace {

struct Character {
  utf8proc_int32_t code;  ///< Negative for a byte that is not UTF-8.
  std::size_t bytes;
};

Character first_character(std::string_view text) {
  utf8proc_int32_t code = -1;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      static_cast<utf8proc_ssize_t>(text.size()), &code);
  return bytes < 0 ? Character{-1, 1} : Character{code, static_cast<std::size_t>(bytes)};
}

/// Line separators, controls of writing direction, and the two code points that XML forbids.
bool disturbs_layout(utf8proc_int32_t code) {
  return code == 0x61c || code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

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

std::string count_text(std::uint64_t count, std::string_view noun) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (code == '\n') {
      shown += "\\n";
    } else if (code < 0) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (utf8proc_category(code) == UTF8PROC_CATEGORY_CC) {
      shown += fmt::format("\\x{:02x}", code);
    } else if (disturbs_layout(code)) {
      shown += fmt::format("\\u{:04x}", code);
    } else {
      shown += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  return shown;
}

std::string xml_escape(std::string_view text) {
  constexpr std::pair<const char*, const char*> entities[] = {
      {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#39;"}};
  std::string escaped = printable(text);
  for (const auto& [character, entity] : entities) boost::replace_all(escaped, character, entity);
  return escaped;
}

std::string xml_escape_lines(std::string_view text) {
  std::vector<std::string> lines = split_lines(text);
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

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

}  // namespace locksim::reports
