#include "analysis/confirm/replies.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "models/redis/command.hpp"

namespace locksim::confirm {
namespace {

/// Redis 7.0 writes 0.1 as 0.10000000000000001.
void shorten_fraction(std::string& text) {
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (text.find('.') != std::string::npos && fmt::format("{:.17g}", number) == text) {
    text = fmt::to_string(number);
  }
}

void drop_wording(Value& reply) {
  if (reply.is_error()) {
    const std::string& text = reply["err"].text;
    reply = Value::error(text.substr(0, text.find(' ')));
  }
  shorten_fraction(reply.text);
  for (Value& item : reply.items) drop_wording(item);
}

/// Joins each name to its value, so that sorting keeps them together.
void pair_up(std::vector<Value>& items) {
  std::vector<Value> pairs;
  for (std::size_t i = 0; i + 1 < items.size(); i += 2)
    pairs.push_back(Value::of_items({items[i], items[i + 1]}));
  items = std::move(pairs);
}

void drop_what_varies(const redis::Command& command, Value& reply) {
  drop_wording(reply);
  if ((command.flags & redis::paired) != 0) pair_up(reply.items);
  if ((command.flags & redis::unordered) != 0) std::ranges::sort(reply.items, {}, encode);
  if (command.name == "TIME" && reply.items.size() == 2) {
    std::string& micros = reply.items[1].text;
    micros.resize(std::max<std::size_t>(micros.size(), 3) - 3);
  }
}

}  // namespace

bool same_reply(const redis::Words& command, Value model, Value real) {
  const redis::Command& row = redis::look_up(command);
  // The model gives only the first lines.
  if (row.name == "INFO" && !model.text.empty()) return real.text.starts_with(model.text);
  drop_what_varies(row, model);
  drop_what_varies(row, real);
  return model == real;
}

std::string reply_text(const Value& reply) {
  if (reply.is_nil()) return "nil";
  if (reply.kind == Value::Kind::number) return to_text(reply.number);
  if (reply.kind == Value::Kind::string) return '"' + reply.text + '"';
  if (!reply.fields.empty()) return reply.fields[0].second.text;
  std::vector<std::string> items;
  std::ranges::transform(reply.items, std::back_inserter(items), reply_text);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace locksim::confirm
