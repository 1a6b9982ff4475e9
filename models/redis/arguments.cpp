#include "models/redis/arguments.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/errors.hpp"
#include "models/value/text_pattern.hpp"

namespace locksim::redis {
namespace {

template <class Number>
std::optional<Number> parse(std::string_view text) {
  Number number{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  return error == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

/// Redis takes only the way in which it would write an integer itself: not "+1", "01" or "-0".
std::optional<std::int64_t> parse_integer(std::string_view text) {
  const auto number = parse<std::int64_t>(text);
  return number && fmt::to_string(*number) == text ? number : std::nullopt;
}

std::optional<Sum> parse_time(std::string_view text) {
  if (token_may_be_number(text)) refuse_spelling({}, "reading a number");
  auto time = as_time(text);
  if (!time && has_time(text) && !has_token(text)) {
    throw NeedsPlainTime("a time that was joined to other text is used as a number");
  }
  return time;
}

/// A glob as a pattern that has to match the whole text.
TextPattern read_glob(std::string_view glob) {
  TextPattern pattern{.from_start = true, .to_end = true};
  while (!glob.empty()) {
    const std::size_t set_end = glob[0] == '[' ? glob.find(']') : std::string_view::npos;
    if (glob[0] != '*' && glob[0] != '?' && set_end == std::string_view::npos) {
      glob.remove_prefix(glob[0] == '\\' && glob.size() > 1 ? 1 : 0);
      pattern.take_literal(glob);
      continue;
    }
    const std::string wildcard(glob.substr(0, glob[0] == '[' ? set_end + 1 : 1));
    if (has_marks(wildcard)) refuse_spelling(wildcard, "what this glob matches");
    TextPattern::Item& item = pattern.items.emplace_back();
    item.repeat = wildcard == "*" ? TextPattern::Repeat::longest : TextPattern::Repeat::once;
    for (std::size_t byte = 1; byte < item.bytes.size(); ++byte) {
      item.bytes[byte] =
          fnmatch(wildcard.c_str(), std::string(1, static_cast<char>(byte)).c_str(), 0) == 0;
    }
    glob.remove_prefix(wildcard.size());
  }
  return pattern;
}

}  // namespace

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return result;
}

std::string quoted_word(std::string_view text) {
  if (has_time(text)) return "a time";
  if (has_marks(text)) return "a token";
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

void refuse_option(const Words& words, std::string_view option) {
  throw InputError(fmt::format("{} cannot take {} here: it is a syntax error, or is not modelled",
                               upper_case(words[0]), quoted_word(option)));
}

void refuse_arity(const Words& words) {
  throw InputError(
      fmt::format("wrong number of arguments ({}) for {}", words.size() - 1, upper_case(words[0])));
}

const std::string& option_value(const Words& words, std::size_t& index) {
  if (index + 1 == words.size()) {
    throw InputError(
        fmt::format("{} needs a value after {}", upper_case(words[0]), quoted_word(words[index])));
  }
  return words[++index];
}

void require_flush_mode(const Words& words, std::size_t index) {
  if (words.size() > index + 1) refuse_arity(words);
  if (words.size() == index) return;
  const std::string mode = upper_case(words[index]);
  if (mode != "SYNC" && mode != "ASYNC") refuse_option(words, words[index]);
}

std::span<const std::string> from(const Words& words, std::size_t first) {
  return std::span(words).subspan(first);
}

Sum to_integer(std::string_view text, const char* error) {
  if (const auto time = parse_time(text)) {
    if (time->whole) return *time;
    throw NeedsPlainTime(
        "a time that may have a fraction is used as an integer. Round it with math.floor");
  }
  const auto number = parse_integer(text);
  if (!number) throw ErrorReply{error};
  return static_cast<double>(*number);
}

std::int64_t to_plain_integer(std::string_view text) {
  if (has_time(text)) throw NeedsPlainTime("a time is used as an index, a count or a WAIT timeout");
  constexpr double largest = 0x1p53;
  return static_cast<std::int64_t>(std::clamp(to_integer(text).constant, -largest, largest));
}

Sum to_float(std::string_view text, const char* error) {
  if (const auto time = parse_time(text)) return *time;
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto number = parse<double>(text);
  if (!number || std::isnan(*number)) throw ErrorReply{error};
  return *number;
}

Slice slice(std::int64_t first, std::int64_t last, std::size_t size) {
  const auto length = static_cast<std::int64_t>(size);
  first = std::max<std::int64_t>(first < 0 ? first + length : first, 0);
  last = std::min(last < 0 ? last + length : last, length - 1);
  if (first > last) return {};
  return {static_cast<std::size_t>(first), static_cast<std::size_t>(last + 1)};
}

bool matches_glob(const std::string& pattern, const std::string& text) {
  if (!has_marks(pattern) && !has_marks(text))
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  const auto matches = count_matches(read_glob(pattern), text, 1);
  if (!matches) refuse_spelling(pattern + text, "what this glob matches");
  return *matches == 1;
}

Value ok_reply() { return Value::status("OK"); }

Value count_reply(std::size_t count) { return Value::of_number(static_cast<double>(count)); }

Value strings_reply(std::span<const std::string> strings) {
  Value reply = Value::of_items();
  for (const std::string& text : strings) reply.items.push_back(Value::of_string(text));
  return reply;
}

Value names_reply(std::span<const Element> elements) {
  Value reply = Value::of_items();
  for (const Element& element : elements) reply.items.push_back(Value::of_string(element.name));
  return reply;
}

}  // namespace locksim::redis
