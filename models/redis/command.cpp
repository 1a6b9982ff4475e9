#include "models/redis/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>

#include "models/errors.hpp"
#include "models/value/any_order.hpp"

namespace locksim::redis {
namespace {

constexpr std::size_t most_queued = 1000;

std::string_view hash_tag(std::string_view key) {
  const std::size_t open = key.find('{');
  const std::size_t close = key.find('}', open);
  if (close == std::string_view::npos || close == open + 1) return key;
  return key.substr(open + 1, close - open - 1);
}

unsigned slot(std::string_view tag) {
  constexpr unsigned slots = 16384;
  boost::crc_xmodem_t crc;
  crc.process_bytes(tag.data(), tag.size());
  return crc.checksum() % slots;
}

bool share_slot(std::string_view one, std::string_view other, Oracle& oracle) {
  one = hash_tag(one);
  other = hash_tag(other);
  if (same_text(one, other, oracle)) return true;
  const std::string both = std::string(one).append(other);
  if (has_marks(both))
    refuse_spelling(both, "whether these keys share a slot, with no {tag} in common,");
  return slot(one) == slot(other);
}

bool cross_slots(std::span<const Words> commands, Oracle& oracle) {
  std::optional<std::string> first;
  for (const Words& words : commands) {
    for (const std::string& key : keys_of(words)) {
      if (!first) first = key;
      if (!share_slot(*first, key, oracle)) return true;
    }
  }
  return false;
}

/// `size` items at a time stay together.
void shuffle(Call& call, Value& reply, std::size_t size) {
  const std::vector<Value> items = std::exchange(reply.items, {});
  Words names;
  for (std::size_t i = 0; i < items.size(); i += size) names.push_back(items[i].text);
  for (const std::size_t index : pick_order(names, call.host, call.options.cap_counters)) {
    for (const Value& item : std::span(items).subspan(index * size, size))
      reply.items.push_back(item);
  }
}

}  // namespace

const std::vector<Command>& command_table() {
  static const std::vector<Command> table = [] {
    std::vector<Command> rows;
    for (const auto family : {string_commands, key_commands, hash_commands, list_commands,
                              set_commands, sorted_set_commands, messaging_commands,
                              transaction_commands, script_commands, server_commands}) {
      std::ranges::copy(family(), std::back_inserter(rows));
    }
    return rows;
  }();
  return table;
}

const Command& look_up(const Words& words) {
  if (words.empty()) throw InputError("a Redis request needs a command");
  const std::string name = upper_case(words[0]);
  const auto command = std::ranges::find(command_table(), std::string_view(name), &Command::name);
  if (command == command_table().end()) {
    throw InputError(
        fmt::format("the Redis command {} is unknown or not modelled. docs/redis.md "
                    "lists those that are",
                    quoted_word(name)));
  }
  const auto count = std::ssize(words);
  if (command->arity > 0 ? count != command->arity : count < -command->arity) refuse_arity(words);
  return *command;
}

Words keys_of(const Words& words) {
  const KeyPositions& at = look_up(words).keys;
  if (at.first == 0) return {};
  std::int64_t last = at.last < 0 ? std::ssize(words) + at.last : at.last;
  if (at.counted) {
    const std::string& count = words[at.first - 1];
    for (last = at.first - 1; fmt::to_string(last - at.first + 1) != count; ++last) {
      if (last + 1 < std::ssize(words)) continue;
      throw InputError(fmt::format(
          "{} takes the number of keys after the script: {} is not a number from 0 to {}",
          upper_case(words[0]), quoted_word(count), std::ssize(words) - at.first));
    }
  }
  Words keys;
  for (std::int64_t i = at.first; i <= last; i += at.step) keys.push_back(words[i]);
  return keys;
}

Value run(Call& call, const Command& command, const Words& words) {
  Value reply;
  try {
    reply = command.run(call, words);
  } catch (ErrorReply& error) {
    reply = Value::error(std::move(error.text));
  }
  if ((command.flags & unordered) != 0) shuffle(call, reply, (command.flags & paired) != 0 ? 2 : 1);
  if ((command.flags & reads) != 0) {
    for (const std::string& key : keys_of(words)) call.track(key);
  }
  return reply;
}

std::optional<std::string> refusal(Call& call, std::span<const Words> commands) {
  if (call.options.cluster && cross_slots(commands, call.host)) {
    return "CROSSSLOT Keys in request don't hash to the same slot";
  }
  const bool would_write = std::ranges::any_of(
      commands, [](const Words& words) { return (look_up(words).flags & writes) != 0; });
  return would_write ? call.write_refusal() : std::nullopt;
}

Value admit(Call& call, const Words& words) {
  const Command& command = look_up(words);
  Session* transaction = call.session_if(&Session::in_multi);
  if (auto error = refusal(call, std::span(&words, 1))) {
    if (transaction != nullptr) transaction->multi_refused = true;
    return Value::error(std::move(*error));
  }
  if (transaction == nullptr || (command.flags & not_queued) != 0) return run(call, command, words);
  if ((command.flags & subscribes) != 0) {
    throw InputError(fmt::format("{} inside MULTI is not modelled", command.name));
  }
  if (transaction->queued.size() == most_queued) {
    throw sim::CapReached(fmt::format("a transaction has over {} commands", most_queued));
  }
  if (!transaction->watch_broken && !transaction->multi_refused)
    transaction->queued.push_back(words);
  return Value::status("QUEUED");
}

}  // namespace locksim::redis
