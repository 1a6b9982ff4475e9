#include "models/lua/rewriting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <functional>
#include <vector>

#include "models/errors.hpp"
#include "models/value/atoms.hpp"

namespace locksim::lua {
namespace {

std::size_t line_length(std::string_view text) {
  return std::min(text.find_first_of("\r\n"), text.size());
}

/// The length of the long string that opens `text`, or 0.
std::size_t long_string_length(std::string_view text) {
  if (!text.starts_with('[')) return 0;
  const std::size_t bracket = text.find_first_not_of('=', 1);
  if (bracket == std::string_view::npos || text[bracket] != '[') return 0;
  const std::size_t end = text.find("]" + std::string(bracket - 1, '=') + "]");
  return end == std::string_view::npos ? text.size() : end + bracket + 1;
}

bool is_quote(char byte) { return byte == '"' || byte == '\''; }

bool is_in_word(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte > 127; }

/// The length of the comment, string, word or operator that opens `text`.
std::size_t lexeme_length(std::string_view text) {
  if (text.starts_with("--")) {
    const std::size_t length = long_string_length(text.substr(2));
    return length > 0 ? length + 2 : line_length(text);
  }
  if (is_quote(text[0])) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
    return std::min(end + 1, text.size());
  }
  if (is_in_word(text[0])) {
    return static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin());
  }
  const bool may_take_equals = std::string_view("<>=~").find(text[0]) != std::string_view::npos;
  if (may_take_equals && text.substr(1).starts_with('=')) return 2;
  return std::max<std::size_t>(long_string_length(text), 1);
}

/// Calls `visit` with each lexeme and its line. As in Lua, CR, LF or a pair of the two ends a line.
void for_each_lexeme(std::string_view source,
                     const std::function<void(std::string_view, int)>& visit) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  if (source.starts_with('#')) source.remove_prefix(line_length(source));
  int line = 1;
  bool opened_a_break = false;
  for (char previous = 0; !source.empty();) {
    const std::string_view lexeme = source.substr(0, lexeme_length(source));
    visit(lexeme, line);
    for (const char byte : lexeme) {
      opened_a_break = (byte == '\n' || byte == '\r') && (!opened_a_break || byte == previous);
      line += opened_a_break ? 1 : 0;
      previous = byte;
    }
    source.remove_prefix(lexeme.size());
  }
}

bool escapes_a_mark(std::string_view quoted) {
  for (std::size_t i = quoted.find('\\'); i != std::string_view::npos;
       i = quoted.find('\\', i + 2)) {
    const bool hexadecimal = quoted.substr(i + 1).starts_with('x');
    const std::string_view digits = hexadecimal ? quoted.substr(i + 2, 2) : quoted.substr(i + 1, 3);
    unsigned char byte = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), byte, hexadecimal ? 16 : 10);
    if (has_marks(std::string(1, static_cast<char>(byte)))) return true;
  }
  return false;
}

class Rewriter {
 public:
  std::string replacement(std::string_view lexeme) {
    for (const std::string_view comparison : {"<", "<=", ">", ">=", "==", "~="}) {
      if (lexeme == comparison) return fmt::format("{} {} .. ", lexeme, compared_hook);
    }
    if (lexeme == "#") return fmt::format(" {} ^ ", length_hook);
    if (lexeme == "[") return fmt::format("[{}(", key_hook);
    if (lexeme == "]") return ")]";
    if (lexeme == "repeat") {
      return fmt::format("{0}(-{1}); repeat {0}({1});", loop_hook, ++loops_);
    }
    if (lexeme == "for" || lexeme == "while") {
      return fmt::format("{}(-{}); {}", loop_hook, awaiting_body_.emplace_back(++loops_), lexeme);
    }
    if (lexeme != "do" || awaiting_body_.empty()) return std::string(lexeme);
    const int loop = awaiting_body_.back();
    awaiting_body_.pop_back();
    return fmt::format("do {}({});", loop_hook, loop);
  }

 private:
  int loops_ = 0;
  std::vector<int> awaiting_body_;
};

}  // namespace

std::string with_hooks(const std::string& file, std::string_view source) {
  Rewriter rewriter;
  std::string result;
  for_each_lexeme(source, [&](std::string_view lexeme, int line) {
    if (is_quote(lexeme[0]) && escapes_a_mark(lexeme)) {
      throw InputError(fmt::format("{}:{}: this string is not UTF-8. Use plain text", file, line));
    }
    result += rewriter.replacement(lexeme);
  });
  return result;
}

std::set<int> lines_naming(std::string_view source, std::string_view name) {
  std::set<int> lines;
  for_each_lexeme(source, [&](std::string_view lexeme, int line) {
    if (lexeme == name) lines.insert(line);
  });
  return lines;
}

}  // namespace locksim::lua
