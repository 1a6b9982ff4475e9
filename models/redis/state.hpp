#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "models/value/value.hpp"

// A Redis server's data, unpacked from its Value for the length of one call.

namespace locksim::redis {

/// A command's name, then its arguments.
using Words = std::vector<std::string>;

enum class Type : std::uint8_t { string, hash, list, set, zset };

/// Says that an element is part of an attempt's grant: see grants.hpp.
struct Claim {
  enum class Standing : std::uint8_t {
    live,
    leftover,  ///< Another key of the grant has expired. An acquisition may replace this one.
    lapsed,    ///< Anybody may remove it.
  };
  std::string token;  ///< See Host::claim.
  double share = 0;   ///< What the attempt has added to a counter. Zero if it stored the value.
  Standing standing = Standing::live;
  bool contended = false;  ///< Another's grant was there first, so this may be a waiter's entry.
  bool dated = false;      ///< The value is a deadline, with which the grant ends.
  bool aside = false;      ///< It looks like bookkeeping, so traces name no owner for it.
};

struct Element {
  std::string name;   ///< A hash's field, a list's item, or a member. Empty in a string key.
  std::string value;  ///< A string key's or a field's value, or a member's score.
  std::vector<Claim> claims;

  // These last only for one call.
  /// Its place when the call began. None if it is new, or has been stored again.
  std::optional<std::size_t> origin;
  double counted = 0;  ///< What INCR and its relatives have added.
};

struct Key {
  std::string name;
  Type type = Type::string;
  std::vector<Element> elements;  ///< One for a string. In insertion order, or by score.
  std::string timer;              ///< Empty if the key has no TTL, and in snapshots.
  std::optional<Sum> deadline;    ///< By the wall clock. Kept only if the timer does not give it.
  /// The wall-clock time that was asked for, where the timer only comes near it: under drift, and
  /// for a TTL of more than a day.
  std::optional<Sum> date;
};

template <class Test>
bool any_claim(const Key& key, const Test& test) {
  return std::ranges::any_of(key.elements, [&](const Element& element) {
    return std::ranges::any_of(element.claims, test);
  });
}

/// What the server remembers about one connection.
struct Session {
  std::string connection;
  Words watched;
  bool watch_broken = false;
  bool in_multi = false;
  bool multi_refused = false;
  std::vector<Words> queued;
  Words channels;
  Words patterns;
  Words shard_channels;
  bool tracking = false;
  bool tracking_own_writes = false;
  Words tracked;

  bool operator==(const Session&) const = default;
};

/// A connection that is blocked in BLPOP or BRPOP.
struct Waiter {
  std::string connection;
  Words keys;
  bool from_left = true;
  std::string timer;
};

struct State {
  std::vector<Key> keys;  ///< By masked name, then by age.
  std::vector<Session> sessions;
  std::vector<Waiter> waiters;  ///< Longest waiting first.
  Words scripts;                ///< Sources, by masked text.
};

State unpack(const Value& data);
/// Leaves out sessions that hold nothing, so that equal states give equal values.
Value pack(State state);

}  // namespace locksim::redis
