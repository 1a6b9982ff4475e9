#include <algorithm>

#include "models/errors.hpp"
#include "models/redis/command.hpp"
#include "models/redis/expiry.hpp"
#include "models/redis/grants.hpp"

namespace locksim::redis {
namespace {

Value value_of(const Key* key) {
  return key == nullptr ? Value() : Value::of_string(key->elements[0].value);
}

/// Makes `name` a string key, whatever it was. `due` may have passed.
void store(Call& call, const std::string& name, const std::string& value,
           const std::optional<Sum>& due = std::nullopt, bool keep_ttl = false) {
  if (Key* old = call.find(name)) old->type = Type::string;
  Key& key = call.find_or_add(name, Type::string);
  key.elements.clear();
  if (!due || !call.host.less(*due, call.host.now())) {
    key.elements.push_back({.value = value});
    if (!keep_ttl) call.set_expiry(key, due);
  }
  call.changed(key);
}

/// Changes a value in place: the key keeps its TTL.
void update(Call& call, const std::string& name, const std::string& value) {
  Key* key = call.find(name, Type::string);
  if (key == nullptr) return store(call, name, value);
  key->elements[0].value = value;
  call.changed(*key);
}

bool holds(Call& call, const std::string& name, const std::string& value) {
  const Key* key = call.find(name, Type::string);
  return key != nullptr && same_text(key->elements[0].value, value, call.host);
}

struct SetOptions {
  std::string condition;  ///< NX, XX, IFEQ or IFNE.
  std::string compared;
  std::string expiry;  ///< EX, PX, EXAT, PXAT or KEEPTTL.
  std::string amount;
  bool get = false;
};

SetOptions read_set_options(const Words& words) {
  SetOptions options;
  for (std::size_t i = 3; i < words.size(); ++i) {
    const std::string option = upper_case(words[i]);
    const auto pick = [&](std::string& choice) {
      if (!choice.empty() && choice != option) refuse_option(words, option);
      choice = option;
    };
    if (option == "GET") {
      options.get = true;
    } else if (option == "NX" || option == "XX") {
      pick(options.condition);
    } else if (option == "IFEQ" || option == "IFNE") {
      pick(options.condition);
      options.compared = option_value(words, i);
    } else if (option == "KEEPTTL") {
      pick(options.expiry);
    } else if (expiry_unit(option)) {
      pick(options.expiry);
      options.amount = option_value(words, i);
    } else {
      refuse_option(words, words[i]);
    }
  }
  return options;
}

bool condition_met(Call& call, const std::string& name, const SetOptions& options) {
  if (options.condition.empty()) return true;
  if (options.condition == "NX") return call.find(name) == nullptr;
  if (options.condition == "XX") return call.find(name) != nullptr;
  return holds(call, name, options.compared) == (options.condition == "IFEQ");
}

Value set(Call& call, const Words& words) {
  const SetOptions options = read_set_options(words);
  std::optional<Sum> due;
  if (const auto unit = expiry_unit(options.expiry)) {
    due = positive_due_time(call, words, options.amount, *unit);
  }
  Value old = options.get ? value_of(call.find(words[1], Type::string)) : Value();
  if (!condition_met(call, words[1], options)) return old;
  store(call, words[1], words[2], due, options.expiry == "KEEPTTL");
  return options.get ? old : ok_reply();
}

Value setnx(Call& call, const Words& words) {
  if (call.find(words[1]) != nullptr) return count_reply(0);
  store(call, words[1], words[2]);
  return count_reply(1);
}

template <const ExpiryUnit& unit>
Value setex(Call& call, const Words& words) {
  store(call, words[1], words[3], positive_due_time(call, words, words[2], unit));
  return ok_reply();
}

Value get(Call& call, const Words& words) { return value_of(call.find(words[1], Type::string)); }

Value getset(Call& call, const Words& words) {
  Value old = get(call, words);
  store(call, words[1], words[2]);
  return old;
}

Value getdel(Call& call, const Words& words) {
  Value old = get(call, words);
  call.remove(words[1]);
  return old;
}

Value getex(Call& call, const Words& words) {
  if (words.size() == 2) return get(call, words);
  std::size_t last = 2;
  const std::string option = upper_case(words[last]);
  const auto unit = expiry_unit(option);
  if (!unit && option != "PERSIST") refuse_option(words, words[last]);
  if (unit) option_value(words, last);
  if (last + 1 < words.size()) refuse_option(words, words[last + 1]);

  Key* key = call.find(words[1], Type::string);
  Value value = value_of(key);
  if (key == nullptr) return value;
  if (unit) {
    expire_at(call, *key, positive_due_time(call, words, words[last], *unit));
  } else {
    make_persistent(call, *key);
  }
  return value;
}

Value mget(Call& call, const Words& words) {
  Value reply = Value::of_items();
  for (const std::string& name : from(words, 1)) {
    const Key* key = call.find(name);
    reply.items.push_back(value_of(key != nullptr && key->type == Type::string ? key : nullptr));
  }
  return reply;
}

Value mset(Call& call, const Words& words) {
  if (words.size() % 2 == 0) refuse_arity(words);
  for (std::size_t i = 1; i < words.size(); i += 2) store(call, words[i], words[i + 1]);
  return ok_reply();
}

Value msetnx(Call& call, const Words& words) {
  if (words.size() % 2 == 0) refuse_arity(words);
  const bool free = std::ranges::none_of(
      keys_of(words), [&](const std::string& name) { return call.find(name) != nullptr; });
  if (free) mset(call, words);
  return count_reply(free ? 1 : 0);
}

Value getrange(Call& call, const Words& words) {
  const std::int64_t first = to_plain_integer(words[2]);
  const std::int64_t last = to_plain_integer(words[3]);
  const std::string text = get(call, words).text;
  if (last < 0 && first < 0 && first > last) return Value::of_string("");
  const auto bytes_before = [&](std::int64_t index) {
    return Length{static_cast<double>(index)} + (index < 0 ? Length::of(text) : Length());
  };
  // Unlike in LRANGE, an end before the start of the string selects the first byte.
  const Length before_last = bytes_before(last).most() < 0 ? Length() : bytes_before(last);
  const auto begin = offset_after(text, bytes_before(first));
  const auto end = offset_after(text, before_last + Length{1});
  if (!begin || !end || before_last.least() < 0) refuse_spelling(text, "GETRANGE");
  return Value::of_string(text.substr(*begin, std::max(*begin, *end) - *begin));
}

Value length(Call& call, const Words& words) {
  const std::string text = get(call, words).text;
  if (has_time(text)) refuse_spelling(text, "a string's length");
  return has_marks(text) ? unknown_length() : count_reply(text.size());
}

Value append(Call& call, const Words& words) {
  constexpr std::size_t longest = std::size_t{1} << 16;
  const std::string joined = get(call, words).text + words[2];
  if (joined.size() > longest) throw sim::CapReached("APPEND made a string of over 64 KiB");
  update(call, words[1], joined);
  return length(call, words);
}

template <int sign>
Value increment(Call& call, const Words& words) {
  const Sum step = (words.size() > 2 ? to_integer(words[2]) : Sum(1)) * sign;
  const Value old = get(call, words);
  Sum counter = call.count(old.is_nil() ? Sum(0) : to_integer(old.text), step);
  update(call, words[1], to_text(counter));
  note_step(call.find(words[1])->elements[0], step);
  return Value::of_number(std::move(counter));
}

Value delete_if(Call& call, const std::string& name, const std::string& value, bool equal) {
  return count_reply(holds(call, name, value) == equal && call.remove(name) ? 1 : 0);
}

Value delifeq(Call& call, const Words& words) { return delete_if(call, words[1], words[2], true); }

Value delex(Call& call, const Words& words) {
  if (words.size() == 2) return count_reply(call.remove(words[1]) ? 1 : 0);
  if (words.size() != 4) refuse_arity(words);
  const std::string condition = upper_case(words[2]);
  if (condition != "IFEQ" && condition != "IFNE") refuse_option(words, words[2]);
  if (const Key* key = call.find(words[1]); key != nullptr && key->type != Type::string) {
    throw ErrorReply{"ERR Key should be of string type if conditions are specified"};
  }
  return delete_if(call, words[1], words[3], condition == "IFEQ");
}

}  // namespace

std::vector<Command> string_commands() {
  constexpr KeyPositions pairs{1, -1, 2};
  return {
      {"GET", 2, reads, one_key, get},
      {"SET", -3, writes, one_key, set},
      {"SETNX", 3, writes, one_key, setnx},
      {"SETEX", 4, writes, one_key, setex<in_seconds>},
      {"PSETEX", 4, writes, one_key, setex<in_millis>},
      {"GETSET", 3, writes, one_key, getset},
      {"GETDEL", 2, writes, one_key, getdel},
      {"GETEX", -2, writes, one_key, getex},
      {"MGET", -2, reads, all_keys, mget},
      {"MSET", -3, writes, pairs, mset},
      {"MSETNX", -3, writes, pairs, msetnx},
      {"GETRANGE", 4, reads, one_key, getrange},
      {"STRLEN", 2, reads, one_key, length},
      {"APPEND", 3, writes, one_key, append},
      {"INCR", 2, writes, one_key, increment<1>},
      {"INCRBY", 3, writes, one_key, increment<1>},
      {"DECR", 2, writes, one_key, increment<-1>},
      {"DECRBY", 3, writes, one_key, increment<-1>},
      {"DELEX", -2, writes, one_key, delex},
      {"DELIFEQ", 3, writes, one_key, delifeq},
  };
}

}  // namespace locksim::redis
