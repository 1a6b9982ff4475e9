#include "sim/text/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <numeric>

namespace locksim {
namespace {

constexpr std::size_t longest_quotation = 60;
constexpr std::size_t most_names_listed = 40;

/// Line separators, controls of writing direction, and the two code points that XML forbids.
bool disturbs_layout(utf8proc_int32_t code) {
  return code == 0x61c || code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

std::string folded_name(std::string_view name) {
  std::string result = lowered(trimmed(name));
  std::ranges::replace(result, '_', '-');
  return result;
}

/// Edits from `a` to `b`, where swapping two neighbours counts as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  // With the no-break spaces, which come along with text pasted from a page.
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\r", "\n", "\u00A0", "\u202F"}) {
      while (text.starts_with(space)) text.remove_prefix(space.size());
      while (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  boost::algorithm::split(parts, text, [separator](char c) { return c == separator; });
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string listing(const std::vector<std::string>& parts) {
  if (parts.size() < 2) return parts.empty() ? "" : parts.front();
  return fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

std::string aside(const std::string& detail) { return detail.empty() ? "" : " (" + detail + ")"; }

std::string count_text(std::uint64_t count, std::string_view noun) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return fmt::format("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

bool same_name(std::string_view a, std::string_view b) { return folded_name(a) == folded_name(b); }

Character first_character(std::string_view text) {
  utf8proc_int32_t code = -1;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      static_cast<utf8proc_ssize_t>(text.size()), &code);
  return bytes > 0 ? Character{code, static_cast<std::size_t>(bytes)} : Character{};
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code < 0) return false;
    text.remove_prefix(character.bytes);
  }
  return true;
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

std::string in_quotes(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && end < longest_quotation) {
    end += first_character(text.substr(end)).bytes;
  }
  return fmt::format("\"{}{}\"", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::string suggestion(std::string_view name, const std::vector<std::string>& valid) {
  const std::string typed = folded_name(name.substr(0, longest_quotation));
  const std::size_t tolerance = std::max<std::size_t>(1, typed.size() / 3);
  const std::string* nearest = nullptr;
  std::size_t least = tolerance + 2;
  for (const std::string& candidate : valid) {
    const std::string folded = folded_name(candidate.substr(0, longest_quotation));
    std::size_t distance = edit_distance(typed, folded);
    if (distance > tolerance) {
      const bool part_of_it = typed.size() >= 3 && folded.find(typed) != std::string::npos;
      distance = tolerance + (part_of_it ? 1 : 2);
    }
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("Did you mean {}?", in_quotes(*nearest));
  if (valid.empty()) return "Leave it out.";
  const auto listed = static_cast<std::ptrdiff_t>(std::min(valid.size(), most_names_listed));
  return printable(fmt::format("Use one of: {}{}",
                               fmt::join(valid.begin(), valid.begin() + listed, ", "),
                               valid.size() > most_names_listed ? ", ..." : "."));
}

}  // namespace locksim
