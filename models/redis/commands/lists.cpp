#include <algorithm>
#include <cmath>

#include "models/redis/command.hpp"
#include "models/redis/grants.hpp"

namespace locksim::redis {
namespace {

constexpr bool left = true;
constexpr bool right = false;

std::string take(Key& key, bool from_left) {
  const auto item = from_left ? key.elements.begin() : key.elements.end() - 1;
  std::string text = std::move(item->name);
  key.elements.erase(item);
  return text;
}

/// The reply of a blocking pop; nil if none of its lists has an item.
Value take_first(Call& call, const Words& names, bool from_left) {
  for (const std::string& name : names) {
    Key* key = call.find(name, Type::list);
    if (key == nullptr) continue;
    const Words reply{name, take(*key, from_left)};
    call.changed(*key);
    return strings_reply(reply);
  }
  return {};
}

template <bool to_left>
Value push(Call& call, const Words& words) {
  Key& key = call.find_or_add(words[1], Type::list);
  for (const std::string& item : from(words, 2)) {
    key.elements.insert(to_left ? key.elements.begin() : key.elements.end(), Element{item});
  }
  call.filled_lists.push_back(key.name);
  call.changed(key);
  return count_reply(key.elements.size());
}

template <bool from_left>
Value pop(Call& call, const Words& words) {
  if (words.size() > 3) refuse_arity(words);
  const bool counted = words.size() == 3;
  const std::int64_t count = counted ? to_plain_integer(words[2]) : 1;
  if (count < 0) throw ErrorReply{"ERR value is out of range, must be positive"};
  Key* key = call.find(words[1], Type::list);
  if (key == nullptr) return {};
  Words items;
  while (std::ssize(items) < count && !key->elements.empty()) {
    items.push_back(take(*key, from_left));
  }
  if (!items.empty()) call.changed(*key);
  return counted ? strings_reply(items) : Value::of_string(items[0]);
}

template <bool from_left>
Value blocking_pop(Call& call, const Words& words) {
  const Sum seconds = to_float(words.back(), "ERR timeout is not a float or out of range");
  if (std::isinf(seconds.constant)) throw ErrorReply{"ERR timeout is out of range"};
  // Rounds up, but not for the error in a decimal fraction: 1.1 * 1000 is above 1100.
  const Sum timeout = seconds.is_constant() ? Sum(std::ceil(seconds.constant * 1000 - 1e-6))
                                            : call.host.floor(seconds * -1000) * -1;
  if (call.host.less(timeout, 0)) throw ErrorReply{"ERR timeout is negative"};

  const Words names = keys_of(words);
  Value reply = take_first(call, names, from_left);
  if (!reply.is_nil() || !call.may_block) return reply;
  Waiter waiter{call.host.connection(), names, from_left};
  if (!call.host.at_most(timeout, 0)) waiter.timer = call.host.timer(call.host.now() + timeout);
  call.state.waiters.push_back(std::move(waiter));
  call.blocked = true;
  return {};
}

Value llen(Call& call, const Words& words) {
  return count_reply(call.elements(words[1], Type::list).size());
}

Value lindex(Call& call, const Words& words) {
  const auto items = call.elements(words[1], Type::list);
  if (items.empty()) return {};
  const std::int64_t index = to_plain_integer(words[2]);
  const auto [begin, end] = slice(index, index, items.size());
  return begin == end ? Value() : Value::of_string(items[begin].name);
}

std::span<const Element> selected(Call& call, const Words& words) {
  const std::int64_t first = to_plain_integer(words[2]);
  const std::int64_t last = to_plain_integer(words[3]);
  const auto items = call.elements(words[1], Type::list);
  const auto [begin, end] = slice(first, last, items.size());
  return items.subspan(begin, end - begin);
}

Value lrange(Call& call, const Words& words) { return names_reply(selected(call, words)); }

Value ltrim(Call& call, const Words& words) {
  const auto kept = selected(call, words);
  if (Key* key = call.find(words[1])) {
    key->elements = std::vector(kept.begin(), kept.end());
    call.changed(*key);
  }
  return ok_reply();
}

Value lrem(Call& call, const Words& words) {
  const std::int64_t count = to_plain_integer(words[2]);
  Key* key = call.find(words[1], Type::list);
  if (key == nullptr) return count_reply(0);
  std::vector<Element> kept;
  std::int64_t removed = 0;
  if (count < 0) std::ranges::reverse(key->elements);
  for (Element& item : key->elements) {
    if ((count == 0 || removed < std::abs(count)) && same_text(item.name, words[3], call.host)) {
      ++removed;
    } else {
      kept.push_back(std::move(item));
    }
  }
  if (count < 0) std::ranges::reverse(kept);
  key->elements = std::move(kept);
  if (removed > 0) call.changed(*key);
  return count_reply(removed);
}

}  // namespace

void serve_waiters(Call& call) {
  auto& waiters = call.state.waiters;
  for (const std::string& name : call.filled_lists) {
    const auto wants_it = [&](const Waiter& waiter) { return call.has_word(waiter.keys, name); };
    while (true) {
      const auto waiter = std::ranges::find_if(waiters, wants_it);
      Key* key = call.find(name);
      if (waiter == waiters.end() || key == nullptr || key->type != Type::list) break;
      GrantReview review(call, {.connection = waiter->connection});
      // The command runs again from its first key, which may hold anything by now.
      try {
        call.host.reply_to(waiter->connection, take_first(call, waiter->keys, waiter->from_left));
      } catch (const ErrorReply& error) {
        call.host.reply_to(waiter->connection, Value::error(error.text));
      }
      review.finish();
      waiters.erase(waiter);
    }
  }
}

std::vector<Command> list_commands() {
  constexpr KeyPositions before_timeout{1, -2};
  return {
      {"LPUSH", -3, writes, one_key, push<left>},
      {"RPUSH", -3, writes, one_key, push<right>},
      {"LPOP", -2, writes, one_key, pop<left>},
      {"RPOP", -2, writes, one_key, pop<right>},
      {"BLPOP", -3, writes | blocks, before_timeout, blocking_pop<left>},
      {"BRPOP", -3, writes | blocks, before_timeout, blocking_pop<right>},
      {"LLEN", 2, reads, one_key, llen},
      {"LINDEX", 3, reads, one_key, lindex},
      {"LRANGE", 4, reads, one_key, lrange},
      {"LTRIM", 4, writes, one_key, ltrim},
      {"LREM", 4, writes, one_key, lrem},
  };
}

}  // namespace locksim::redis
