#include <algorithm>
#include <set>

#include "models/redis/command.hpp"
#include "models/redis/expiry.hpp"
#include "models/redis/sharing.hpp"

namespace locksim::redis {
namespace {

Value del(Call& call, const Words& words) {
  std::size_t removed = 0;
  for (const std::string& name : from(words, 1)) removed += call.remove(name) ? 1 : 0;
  return count_reply(removed);
}

Value exists(Call& call, const Words& words) {
  return count_reply(std::ranges::count_if(
      from(words, 1), [&](const std::string& name) { return call.find(name) != nullptr; }));
}

const char* name_of(Type type) {
  switch (type) {
    case Type::string:
      return "string";
    case Type::hash:
      return "hash";
    case Type::list:
      return "list";
    case Type::set:
      return "set";
    case Type::zset:
      return "zset";
  }
  return "none";
}

Value type(Call& call, const Words& words) {
  const Key* key = call.find(words[1]);
  return Value::status(key == nullptr ? "none" : name_of(key->type));
}

Value keys(Call& call, const Words& words) {
  refuse_crowd(call, "KEYS");
  Words names;
  for (const Key& key : call.state.keys) {
    if (matches_glob(words[1], key.name)) names.push_back(key.name);
  }
  return strings_reply(names);
}

Value flush(Call& call, const Words& words) {
  require_flush_mode(words, 1);
  refuse_crowd(call, "FLUSHDB or FLUSHALL");
  for (Session& session : call.state.sessions) {
    session.tracked.clear();
    if (!session.tracking) continue;
    call.push(session.connection, Value::of_items({Value::of_string("invalidate"), Value()}));
  }
  while (!call.state.keys.empty()) call.remove(std::string(call.state.keys[0].name));
  return ok_reply();
}

std::set<std::string> read_expire_conditions(const Words& words) {
  std::set<std::string> conditions;
  for (const std::string& word : from(words, 3)) {
    const std::string option = upper_case(word);
    conditions.insert(option);
    const bool known = option == "NX" || option == "XX" || option == "GT" || option == "LT";
    if (!known || (conditions.contains("NX") && conditions.size() > 1) ||
        (conditions.contains("GT") && conditions.contains("LT"))) {
      refuse_option(words, word);
    }
  }
  return conditions;
}

/// A key with no TTL counts as having an endless one.
bool condition_met(Call& call, const Key& key, const Sum& due, const std::string& condition) {
  if (key.timer.empty()) return condition == "NX" || condition == "LT";
  if (condition == "GT") return call.host.less(call.due_of(key), due);
  if (condition == "LT") return call.host.less(due, call.due_of(key));
  return condition == "XX";
}

template <const ExpiryUnit& unit>
Value expire(Call& call, const Words& words) {
  const std::set<std::string> conditions = read_expire_conditions(words);
  const Sum amount = to_integer(words[2]);
  Key* key = call.find(words[1]);
  if (key == nullptr) return count_reply(0);
  const Sum due = due_time(call, words, amount, unit);
  for (const std::string& condition : conditions) {
    if (!condition_met(call, *key, due, condition)) return count_reply(0);
  }
  expire_at(call, *key, due);
  return count_reply(1);
}

Value persist(Call& call, const Words& words) {
  Key* key = call.find(words[1]);
  return count_reply(key != nullptr && make_persistent(call, *key) ? 1 : 0);
}

template <const ExpiryUnit& unit>
Value ttl(Call& call, const Words& words) {
  const Key* key = call.find(words[1]);
  if (key == nullptr) return Value::of_number(-2);
  if (key->timer.empty()) return Value::of_number(-1);
  const Sum millis = unit.absolute ? call.expiry_date(*key) : call.time_left(*key);
  if (unit.millis == 1) return Value::of_number(millis);
  return Value::of_number(call.host.floor((millis + unit.millis / 2) / unit.millis));
}

}  // namespace

std::vector<Command> key_commands() {
  return {
      {"DEL", -2, writes, all_keys, del},
      {"UNLINK", -2, writes, all_keys, del},
      {"EXISTS", -2, reads, all_keys, exists},
      {"TYPE", 2, reads, one_key, type},
      {"KEYS", 2, unordered, no_keys, keys},
      {"FLUSHDB", -1, writes, no_keys, flush},
      {"FLUSHALL", -1, writes, no_keys, flush},
      {"EXPIRE", -3, writes, one_key, expire<in_seconds>},
      {"PEXPIRE", -3, writes, one_key, expire<in_millis>},
      {"EXPIREAT", -3, writes, one_key, expire<at_second>},
      {"PEXPIREAT", -3, writes, one_key, expire<at_milli>},
      {"PERSIST", 2, writes, one_key, persist},
      {"TTL", 2, reads, one_key, ttl<in_seconds>},
      {"PTTL", 2, reads, one_key, ttl<in_millis>},
      {"EXPIRETIME", 2, reads, one_key, ttl<at_second>},
      {"PEXPIRETIME", 2, reads, one_key, ttl<at_milli>},
  };
}

}  // namespace locksim::redis
