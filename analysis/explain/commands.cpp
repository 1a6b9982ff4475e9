#include "analysis/explain/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>

namespace locksim::explain {
namespace {

constexpr std::size_t longest_word = 32;
constexpr std::size_t most_words = 7;
constexpr std::size_t most_calls = 3;
constexpr std::size_t most_items = 4;

/// Cuts between characters, never inside one.
std::string shorten(std::string text) {
  if (text.size() <= longest_word) return text;
  std::size_t end = longest_word - 3;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0U) == 0x80U) --end;
  return text.substr(0, end) + "...";
}

std::string list(std::vector<std::string> parts, std::size_t most, std::string_view separator) {
  if (parts.size() > most) {
    parts.resize(most);
    parts.emplace_back("...");
  }
  return fmt::format("{}", fmt::join(parts, separator));
}

/// The literal first arguments of redis.call and redis.pcall, each once.
std::vector<std::string> calls_in(std::string_view script) {
  std::vector<std::string> calls;
  for (std::size_t at = script.find("call"); at != std::string_view::npos;
       at = script.find("call", at + 1)) {
    const std::size_t open = script.find_first_not_of("( \t\r\n", at + 4);
    if (open == std::string_view::npos || (script[open] != '"' && script[open] != '\'')) continue;
    const std::string name = boost::to_upper_copy(shorten(
        std::string(script.substr(open + 1, script.find(script[open], open + 1) - open - 1))));
    if (std::ranges::count(calls, name) == 0) calls.push_back(name);
  }
  return calls;
}

/// A long script is better known by what it writes.
std::string script_name(std::string_view script) {
  constexpr std::array<std::string_view, 16> reads{
      "EXISTS", "GET",    "HEXISTS", "HGET", "HGETALL", "HKEYS",  "HLEN",          "LINDEX",
      "LLEN",   "LRANGE", "PTTL",    "TIME", "TTL",     "ZRANGE", "ZRANGEBYSCORE", "ZSCORE"};
  std::vector<std::string> calls = calls_in(script);
  if (calls.size() > most_calls) {
    std::stable_partition(calls.begin(), calls.end(), [&](const std::string& name) {
      return std::ranges::count(reads, name) == 0;
    });
    return "EVAL[" + list(calls, most_calls - 1, ",") + "]";
  }
  return calls.empty() ? "EVAL" : "EVAL[" + list(calls, most_calls, ",") + "]";
}

bool is_script(const std::vector<std::string>& words) {
  return words.size() >= 3 && boost::to_upper_copy(words[0]).starts_with("EVAL");
}

}  // namespace

std::vector<std::string> command_words(const Value& command) {
  std::vector<std::string> words;
  for (const Value& item : command.items) {
    words.push_back(item.kind == Value::Kind::string ? item.text : reply_brief(item));
  }
  return words;
}

std::string command_label(const Value& command) {
  const std::vector<std::string> words = command_words(command);
  if (words.empty()) return "request";
  if (is_script(words)) return script_name(words[1]);
  const std::string name = boost::to_upper_copy(shorten(words[0]));
  const bool if_absent = name == "SET" && words.size() > 3 &&
                         std::any_of(words.begin() + 3, words.end(), [](const std::string& word) {
                           return boost::to_upper_copy(word) == "NX";
                         });
  return if_absent ? "SET NX" : name;
}

std::string command_brief(const Value& command) {
  std::vector<std::string> words = command_words(command);
  if (is_script(words)) {
    words.erase(words.begin() + 1, words.begin() + 3);
    words[0] = command_label(command);
  }
  if (!words.empty() && words[0].find('[') == std::string::npos)
    words[0] = boost::to_upper_copy(shorten(words[0]));
  for (std::size_t index = 1; index < words.size(); ++index) {
    words[index] = words[index].empty() ? "\"\"" : shorten(words[index]);
  }
  return list(words, most_words, " ");
}

std::string reply_brief(const Value& reply) {
  switch (reply.kind) {
    case Value::Kind::nil:
      return "nil";
    case Value::Kind::boolean:
      return reply.flag ? "true" : "false";
    case Value::Kind::number:
      return fmt::format("{}", reply.number.constant);
    case Value::Kind::string:
      return "\"" + shorten(reply.text) + "\"";
    case Value::Kind::table:
      break;
  }
  if (reply.is_error()) {
    const std::string& text = reply["err"].text;
    return "error " +
           shorten(text.starts_with("ERR ") ? text.substr(4) : text.substr(0, text.find(' ')));
  }
  if (reply["ok"].kind == Value::Kind::string) return shorten(reply["ok"].text);
  std::vector<std::string> parts;
  for (const Value& item : reply.items) parts.push_back(reply_brief(item));
  for (const auto& [name, value] : reply.fields) {
    parts.push_back((name.text.empty() ? reply_brief(name) : name.text) + "=" + reply_brief(value));
  }
  return "[" + list(parts, most_items, ", ") + "]";
}

Value plain_reply(const Value& reply) {
  if (reply.kind == Value::Kind::boolean) return Value::of_bool(reply.flag);
  if (reply.kind == Value::Kind::string) return Value::of_string(reply.text);
  if (reply.kind != Value::Kind::table) {
    const bool finite = reply.kind == Value::Kind::number && std::isfinite(reply.number.constant);
    return finite ? Value::of_number(reply.number.constant) : Value();
  }
  Value table = Value::of_items();
  for (std::size_t i = 0; i < reply.items.size(); ++i) {
    if (reply.fields.empty()) {
      table.items.push_back(plain_reply(reply.items[i]));
    } else {
      table.set(std::to_string(i + 1), plain_reply(reply.items[i]));
    }
  }
  for (const auto& [name, value] : reply.fields) {
    table.set(name.text.empty() ? reply_brief(name) : name.text, plain_reply(value));
  }
  return table;
}

}  // namespace locksim::explain
