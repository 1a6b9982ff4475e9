#include "models/redis/command.hpp"

namespace locksim::redis {
namespace {

Value sadd(Call& call, const Words& words) {
  Key& key = call.find_or_add(words[1], Type::set);
  const std::size_t before = key.elements.size();
  for (const std::string& member : from(words, 2)) {
    if (Element* old = call.find_element(&key, member)) {
      old->origin.reset();
    } else {
      key.elements.push_back({member});
    }
  }
  const std::size_t added = key.elements.size() - before;
  if (added > 0) call.changed(key);
  return count_reply(added);
}

Value srem(Call& call, const Words& words) {
  return count_reply(call.remove_elements(words, Type::set));
}

Value sismember(Call& call, const Words& words) {
  return count_reply(call.find_element(call.find(words[1], Type::set), words[2]) == nullptr ? 0
                                                                                            : 1);
}

Value scard(Call& call, const Words& words) {
  return count_reply(call.elements(words[1], Type::set).size());
}

Value smembers(Call& call, const Words& words) {
  return names_reply(call.elements(words[1], Type::set));
}

}  // namespace

std::vector<Command> set_commands() {
  return {
      {"SADD", -3, writes, one_key, sadd},
      {"SREM", -3, writes, one_key, srem},
      {"SISMEMBER", 3, reads, one_key, sismember},
      {"SCARD", 2, reads, one_key, scard},
      {"SMEMBERS", 2, reads | unordered, one_key, smembers},
  };
}

}  // namespace locksim::redis
