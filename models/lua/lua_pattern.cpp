#include "models/lua/lua_pattern.hpp"

#include <cctype>
#include <map>

namespace locksim::lua {
namespace {

/// The place of the `]` that closes the set that opens at `i`. Its first member may be a `]`.
std::size_t end_of_set(std::string_view pattern, std::size_t i) {
  i += pattern.substr(i + 1).starts_with('^') ? 2 : 1;
  while (i < pattern.size()) {
    i += pattern[i] == '%' ? 2 : 1;
    if (i < pattern.size() && pattern[i] == ']') break;
  }
  return i;
}

/// What `%` and this character match.
ByteSet escaped_bytes(unsigned char escaped) {
  static const std::map<int, int (*)(int)> classes{
      {'a', isalpha},
      {'c', iscntrl},
      {'d', isdigit},
      {'g', isgraph},
      {'l', islower},
      {'p', ispunct},
      {'s', isspace},
      {'u', isupper},
      {'w', isalnum},
      {'x', isxdigit},
      {'z', [](int byte) { return byte == 0 ? 1 : 0; }}};
  const auto known = classes.find(std::tolower(escaped));
  ByteSet bytes;
  if (known == classes.end()) return bytes.set(escaped);
  for (int byte = 0; byte < 128; ++byte) bytes[byte] = known->second(byte) != 0;
  return std::isupper(escaped) != 0 ? ~bytes : bytes;
}

/// `members` is what stands between the brackets.
ByteSet bytes_of_set(std::string_view members) {
  const bool negated = members.starts_with('^');
  ByteSet bytes;
  for (std::size_t i = negated ? 1 : 0; i < members.size(); ++i) {
    const auto first = static_cast<unsigned char>(members[i]);
    if (first == '%' && i + 1 < members.size()) {
      bytes |= escaped_bytes(members[++i]);
      continue;
    }
    if (i + 2 < members.size() && members[i + 1] == '-') i += 2;
    for (unsigned byte = first; byte <= static_cast<unsigned char>(members[i]); ++byte)
      bytes.set(byte);
  }
  return negated ? ~bytes : bytes;
}

/// Takes the class that opens the pattern off it.
std::optional<ByteSet> take_class(std::string_view& pattern) {
  const std::string_view whole = pattern;
  const std::size_t last = whole[0] == '[' ? end_of_set(whole, 0) : (whole[0] == '%' ? 1 : 0);
  if (last >= whole.size()) return std::nullopt;
  pattern.remove_prefix(last + 1);
  if (whole[0] == '[') return bytes_of_set(whole.substr(1, last - 1));
  if (whole[0] == '.') return ByteSet().set();
  if (whole[0] != '%') return ByteSet().set(static_cast<unsigned char>(whole[0]));
  const auto escaped = static_cast<unsigned char>(whole[1]);
  if (escaped == 'b' || escaped == 'f' || std::isdigit(escaped) != 0) return std::nullopt;
  return escaped_bytes(escaped);
}

TextPattern::Repeat take_repeat(std::string_view& pattern) {
  using enum TextPattern::Repeat;
  for (const auto& [symbol, repeat] :
       {std::pair{'?', optional}, {'*', longest}, {'+', longest_not_empty}, {'-', shortest}}) {
    if (!pattern.starts_with(symbol)) continue;
    pattern.remove_prefix(1);
    return repeat;
  }
  return once;
}

}  // namespace

double worst_matching_steps(std::size_t length, std::string_view pattern, bool anchored) {
  double steps = static_cast<double>(pattern.size()) + 1;
  double loops = 0;
  // The ways to share the text among n loops are (length + n) choose n.
  const auto add_loop = [&] {
    loops += 1;
    steps *= (static_cast<double>(length) + loops) / loops;
  };
  if (!anchored) add_loop();
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '%') {
      const char escaped = ++i < pattern.size() ? pattern[i] : '\0';
      if (escaped == 'b' || (escaped >= '1' && escaped <= '9')) add_loop();
      if (escaped == 'b') i += 2;
    } else if (pattern[i] == '[') {
      i = end_of_set(pattern, i);
    } else if (pattern[i] == '?') {
      steps *= 2;
    } else if (pattern[i] == '*' || pattern[i] == '+' || pattern[i] == '-') {
      add_loop();
    }
  }
  return steps;
}

std::optional<TextPattern> read_pattern(std::string_view pattern, bool anchored) {
  if (has_marks(pattern) || pattern.find('\0') != std::string_view::npos) return std::nullopt;
  TextPattern result{.from_start = anchored};
  pattern.remove_prefix(anchored ? 1 : 0);
  while (!pattern.empty() && pattern != "$") {
    if (pattern[0] == '(' || pattern[0] == ')') {
      pattern.remove_prefix(1);
      continue;
    }
    const auto bytes = take_class(pattern);
    if (!bytes) return std::nullopt;
    result.items.push_back({*bytes, take_repeat(pattern)});
  }
  result.to_end = !pattern.empty();
  return result;
}

TextPattern plain_pattern(std::string_view text) {
  TextPattern result;
  while (!text.empty()) result.take_literal(text);
  return result;
}

}  // namespace locksim::lua
