#pragma once

#include <functional>

#include "models/redis/arguments.hpp"
#include "models/redis/redis.hpp"
#include "models/redis/state.hpp"

namespace locksim::redis {

class ScriptEngine;

/// One atomic call on a server: the data, and every way in which commands may change it. Going
/// through these keeps watches, tracking and replication right for all commands alike.
class Call {
 public:
  Call(const Value& data, Host& machine, const RedisOptions& settings, ScriptEngine& engine);

  /// Sends what waited for the reply, and gives the new data.
  Value finish();

  // Keys. A pointer or reference to one lasts until a key is added or removed.
  Key* find(const std::string& name);
  /// Fails with WRONGTYPE if the key holds something else.
  Key* find(const std::string& name, Type type);
  /// The key's elements; none if it is missing.
  std::span<const Element> elements(const std::string& name, Type type);
  Key& find_or_add(const std::string& name, Type type);
  Element* find_element(Key* key, const std::string& name);
  /// Ends every change to a key. Drops a collection that has become empty.
  void changed(Key& key);
  /// Deletes a key at a client's request. False if there was none.
  bool remove(const std::string& name);
  /// Deletes a key that expired or was evicted.
  void drop(Key& key);
  /// Removes the named fields or members of a key, and counts them.
  std::size_t remove_elements(const Words& words, Type type);

  // Lists of names, in which equal times match whatever their marks.
  [[nodiscard]] bool has_word(const Words& words, const std::string& name) const;
  /// False if the list did not have it.
  bool erase_word(Words& words, const std::string& name) const;

  /// Sets or clears a key's TTL. `due` is a true time, and not before now.
  void set_expiry(Key& key, const std::optional<Sum>& due);
  Sum wall_deadline(const Key& key);
  /// As EXPIRETIME gives it.
  Sum expiry_date(const Key& key);
  /// The true time at which a key with a TTL expires.
  Sum due_of(const Key& key);
  Sum time_left(const Key& key);

  /// The sum of a stored counter and a step.
  Sum count(const Sum& before, const Sum& step) const;

  /// The calling connection's session, made if need be. Lasts until another is made.
  Session& session();
  /// The same, if it exists and has the property. Asks who is calling only if some session does.
  Session* session_if(const std::function<bool(const Session&)>& has_property);
  /// Notes a read for CLIENT TRACKING.
  void track(const std::string& name);
  /// Sends a message after the reply, as Redis does.
  void push(const std::string& connection, Value message);

  /// The error for a write, if writes are refused. The answer stays the same throughout the call.
  const std::optional<std::string>& write_refusal();

  State state;
  Host& host;
  const RedisOptions& options;
  ScriptEngine& scripts;
  bool may_block = true;  ///< False inside EXEC and scripts.
  bool blocked = false;   ///< The command gives no reply now.
  Words filled_lists;     ///< Lists that waiters may now be served from, in the order of filling.
  Words changed_keys;     ///< Kept only with a crowd, as is `reach`.
  Reach reach;
  Words swept_claims;  ///< Those whose members it has removed for their age.

 private:
  void notify(const std::string& name, bool by_caller);

  std::vector<std::pair<std::string, Value>> pushes_;
  std::optional<std::string> write_refusal_;
  bool asked_to_write_ = false;
  bool wrote_ = false;
};

/// Adds a word to a set of words that is kept in masked order. False if it was there.
bool insert_word(Words& set, const std::string& word);

}  // namespace locksim::redis
