#include "models/scenario/text.hpp"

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

struct Character {
  std::size_t size = 1;
  utf8proc_int32_t code = -1;  ///< Negative for a byte that is not UTF-8.
};

Character first_character(std::string_view text) {
  Character character;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &character.code);
  return size > 0 ? Character{static_cast<std::size_t>(size), character.code} : Character{};
}

bool steers_terminal(utf8proc_int32_t code) {
  const utf8proc_property_t& property = *utf8proc_get_property(code);
  const bool direction = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return direction || property.category == UTF8PROC_CATEGORY_CC ||
         property.category == UTF8PROC_CATEGORY_ZL || property.category == UTF8PROC_CATEGORY_ZP;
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

bool same_name(std::string_view a, std::string_view b) { return folded_name(a) == folded_name(b); }

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code < 0) return false;
    text.remove_prefix(character.size);
  }
  return true;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code < 0) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (steers_terminal(character.code)) {
      result += fmt::format("\\u{:04x}", character.code);
    } else {
      result += text.substr(0, character.size);
    }
    text.remove_prefix(character.size);
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && end < longest_quotation) {
    end += first_character(text.substr(end)).size;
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
