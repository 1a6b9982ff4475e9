#include <algorithm>

#include "models/errors.hpp"
#include "models/redis/command.hpp"

// A subscribed connection may go on sending any command, as under RESP3. To a program that is the
// same as the second connection that RESP2 drivers open.

namespace locksim::redis {
namespace {

struct Audience {
  Words Session::*names;
  const char* prefix;
};
constexpr Audience by_channel{&Session::channels, ""};
constexpr Audience by_pattern{&Session::patterns, "p"};
constexpr Audience by_shard{&Session::shard_channels, "s"};

Value receipt(const Session& session, const Audience& audience, const char* verb, Value name) {
  const std::size_t count = &audience == &by_shard
                                ? session.shard_channels.size()
                                : session.channels.size() + session.patterns.size();
  return Value::of_items(
      {Value::of_string(std::string(audience.prefix) + verb), std::move(name), count_reply(count)});
}

/// The first receipt answers the request, and the others follow it as pushes.
Value send_receipts(Call& call, const Session& session, std::vector<Value> receipts) {
  for (Value& later : std::span(receipts).subspan(1)) {
    call.push(session.connection, std::move(later));
  }
  return std::move(receipts[0]);
}

template <const Audience& audience>
Value subscribe(Call& call, const Words& words) {
  Session& session = call.session();
  std::vector<Value> receipts;
  for (const std::string& name : from(words, 1)) {
    if (!call.has_word(session.*audience.names, name)) insert_word(session.*audience.names, name);
    receipts.push_back(receipt(session, audience, "subscribe", Value::of_string(name)));
  }
  return send_receipts(call, session, std::move(receipts));
}

template <const Audience& audience>
Value unsubscribe(Call& call, const Words& words) {
  Session& session = call.session();
  Words& subscribed = session.*audience.names;
  const Words names = words.size() > 1 ? Words(words.begin() + 1, words.end()) : subscribed;
  if (names.empty()) return receipt(session, audience, "unsubscribe", Value());
  std::vector<Value> receipts;
  for (const std::string& name : names) {
    call.erase_word(subscribed, name);
    receipts.push_back(receipt(session, audience, "unsubscribe", Value::of_string(name)));
  }
  return send_receipts(call, session, std::move(receipts));
}

template <const Audience& audience>
Value publish(Call& call, const Words& words) {
  const std::string& channel = words[1];
  if (call.options.has_crowd()) {
    const Words message{std::string(audience.prefix) + "message", channel, words[2]};
    call.reach.published.push_back(strings_reply(message));
    return Value::of_number(call.host.unknown({0, sim::longest_timer}));
  }
  std::size_t receivers = 0;
  for (const Session& session : call.state.sessions) {
    const auto deliver = [&](const Words& message) {
      call.push(session.connection, strings_reply(message));
      ++receivers;
    };
    if (call.has_word(session.*audience.names, channel)) {
      deliver({std::string(audience.prefix) + "message", channel, words[2]});
    }
    if (&audience == &by_shard) continue;
    for (const std::string& pattern : session.patterns) {
      if (matches_glob(pattern, channel)) deliver({"pmessage", pattern, channel, words[2]});
    }
  }
  return count_reply(receivers);
}

Value client(Call& call, const Words& words) {
  const std::string subcommand = upper_case(words[1]);
  if (subcommand == "PAUSE") {
    throw InputError("CLIENT PAUSE is not modelled as a command. Use the node-stall fault");
  }
  if (subcommand != "TRACKING") refuse_option(words, words[1]);
  if (words.size() < 3) refuse_arity(words);
  const std::string mode = upper_case(words[2]);
  if (mode != "ON" && mode != "OFF") refuse_option(words, words[2]);
  bool own_writes = true;
  for (const std::string& word : from(words, 3)) {
    // OPTOUT changes nothing, since CLIENT CACHING is not modelled.
    const std::string option = upper_case(word);
    if (option != "NOLOOP" && option != "OPTOUT") refuse_option(words, word);
    own_writes = own_writes && option != "NOLOOP";
  }
  Session& session = call.session();
  session.tracking = mode == "ON";
  session.tracking_own_writes = session.tracking && own_writes;
  return ok_reply();
}

}  // namespace

std::vector<Command> messaging_commands() {
  constexpr int subscription = subscribes | no_script;
  return {
      {"SUBSCRIBE", -2, subscription, no_keys, subscribe<by_channel>},
      {"PSUBSCRIBE", -2, subscription, no_keys, subscribe<by_pattern>},
      {"SSUBSCRIBE", -2, subscription, all_keys, subscribe<by_shard>},
      {"UNSUBSCRIBE", -1, subscription, no_keys, unsubscribe<by_channel>},
      {"PUNSUBSCRIBE", -1, subscription, no_keys, unsubscribe<by_pattern>},
      {"SUNSUBSCRIBE", -1, subscription, all_keys, unsubscribe<by_shard>},
      {"PUBLISH", 3, plain, no_keys, publish<by_channel>},
      {"SPUBLISH", 3, plain, one_key, publish<by_shard>},
      {"CLIENT", -2, no_script, no_keys, client},
  };
}

}  // namespace locksim::redis
