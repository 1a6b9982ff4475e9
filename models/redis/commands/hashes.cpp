#include "models/redis/command.hpp"
#include "models/redis/grants.hpp"

namespace locksim::redis {
namespace {

Element* find_field(Call& call, const std::string& name, const std::string& field) {
  return call.find_element(call.find(name, Type::hash), field);
}

Value value_of(const Element* field) {
  return field == nullptr ? Value() : Value::of_string(field->value);
}

/// True if the field is new.
bool put(Call& call, const std::string& name, const std::string& field, const std::string& value) {
  Key& key = call.find_or_add(name, Type::hash);
  Element* old = call.find_element(&key, field);
  if (old == nullptr) {
    key.elements.push_back({field, value});
  } else {
    *old = {old->name, value};
  }
  call.changed(key);
  return old == nullptr;
}

Value hset(Call& call, const Words& words) {
  if (words.size() % 2 != 0) refuse_arity(words);
  std::size_t added = 0;
  for (std::size_t i = 2; i < words.size(); i += 2) {
    added += put(call, words[1], words[i], words[i + 1]) ? 1 : 0;
  }
  return count_reply(added);
}

Value hmset(Call& call, const Words& words) {
  hset(call, words);
  return ok_reply();
}

Value hsetnx(Call& call, const Words& words) {
  return find_field(call, words[1], words[2]) == nullptr ? hset(call, words) : count_reply(0);
}

Value hget(Call& call, const Words& words) {
  return value_of(find_field(call, words[1], words[2]));
}

Value hmget(Call& call, const Words& words) {
  Value reply = Value::of_items();
  for (const std::string& field : from(words, 2)) {
    reply.items.push_back(value_of(find_field(call, words[1], field)));
  }
  return reply;
}

Value hexists(Call& call, const Words& words) {
  return count_reply(find_field(call, words[1], words[2]) == nullptr ? 0 : 1);
}

Value hincrby(Call& call, const Words& words) {
  const Sum step = to_integer(words[3]);
  Key* key = call.find(words[1], Type::hash);
  Element* field = call.find_element(key, words[2]);
  if (field == nullptr) {
    put(call, words[1], words[2], to_text(call.count(0, step)));
    note_step(*find_field(call, words[1], words[2]), step);
    return Value::of_number(step);
  }
  Sum counter = call.count(to_integer(field->value, "ERR hash value is not an integer"), step);
  field->value = to_text(counter);
  note_step(*field, step);
  call.changed(*key);
  return Value::of_number(std::move(counter));
}

Value hdel(Call& call, const Words& words) {
  return count_reply(call.remove_elements(words, Type::hash));
}

Value hlen(Call& call, const Words& words) {
  return count_reply(call.elements(words[1], Type::hash).size());
}

template <std::string Element::*... parts>
Value list_fields(Call& call, const Words& words) {
  Words strings;
  for (const Element& field : call.elements(words[1], Type::hash)) {
    (strings.push_back(field.*parts), ...);
  }
  return strings_reply(strings);
}

}  // namespace

std::vector<Command> hash_commands() {
  return {
      {"HSET", -4, writes, one_key, hset},
      {"HMSET", -4, writes, one_key, hmset},
      {"HSETNX", 4, writes, one_key, hsetnx},
      {"HGET", 3, reads, one_key, hget},
      {"HMGET", -3, reads, one_key, hmget},
      {"HEXISTS", 3, reads, one_key, hexists},
      {"HINCRBY", 4, writes, one_key, hincrby},
      {"HDEL", -3, writes, one_key, hdel},
      {"HLEN", 2, reads, one_key, hlen},
      {"HKEYS", 2, reads | unordered, one_key, list_fields<&Element::name>},
      {"HVALS", 2, reads | unordered, one_key, list_fields<&Element::value>},
      {"HGETALL", 2, reads | unordered | paired, one_key,
       list_fields<&Element::name, &Element::value>},
  };
}

}  // namespace locksim::redis
