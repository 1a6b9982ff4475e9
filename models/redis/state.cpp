#include "models/redis/state.hpp"

#include <algorithm>

namespace locksim::redis {
namespace {

// Each struct lists its members once, for both directions.
template <class Visit>
void members(Claim& claim, Visit&& visit) {
  visit(claim.token, claim.share, claim.standing, claim.contended, claim.dated, claim.aside);
}
template <class Visit>
void members(Element& element, Visit&& visit) {
  visit(element.name, element.value, element.claims);
}
template <class Visit>
void members(Key& key, Visit&& visit) {
  visit(key.name, key.type, key.elements, key.timer, key.deadline, key.date);
}
template <class Visit>
void members(Session& session, Visit&& visit) {
  visit(session.connection, session.watched, session.watch_broken, session.in_multi,
        session.multi_refused, session.queued, session.channels, session.patterns,
        session.shard_channels, session.tracking, session.tracking_own_writes, session.tracked);
}
template <class Visit>
void members(Waiter& waiter, Visit&& visit) {
  visit(waiter.connection, waiter.keys, waiter.from_left, waiter.timer);
}
template <class Visit>
void members(State& state, Visit&& visit) {
  visit(state.keys, state.sessions, state.waiters, state.scripts);
}

/// Whatever is empty or false becomes nil, and a struct ends at its last member that is not.
struct Packer {
  static Value of(std::string& text) { return text.empty() ? Value() : Value::of_string(text); }
  static Value of(bool flag) { return flag ? Value::of_bool(true) : Value(); }
  static Value of(double number) { return number == 0 ? Value() : Value::of_number(number); }
  static Value of(Claim::Standing standing) { return of(static_cast<double>(standing)); }
  static Value of(Type type) { return Value::of_number(static_cast<int>(type)); }
  static Value of(std::optional<Sum>& time) { return time ? Value::of_number(*time) : Value(); }

  template <class Item>
  static Value of(std::vector<Item>& items) {
    if (items.empty()) return {};
    Value list = Value::of_items();
    list.items.reserve(items.size());
    for (Item& item : items) list.items.push_back(of(item));
    return list;
  }

  template <class Struct>
  static Value of(Struct& whole) {
    Value list = Value::of_items();
    members(whole, [&](auto&... member) {
      list.items.reserve(sizeof...(member));
      (list.items.push_back(of(member)), ...);
    });
    while (!list.items.empty() && list.items.back().is_nil()) list.items.pop_back();
    return list.items.empty() ? Value() : list;
  }
};

struct Unpacker {
  static void read(const Value& value, std::string& text) { text = value.text; }
  static void read(const Value& value, bool& flag) { flag = value.flag; }
  static void read(const Value& value, double& number) { number = value.number.constant; }
  static void read(const Value& value, Claim::Standing& standing) {
    standing = static_cast<Claim::Standing>(static_cast<int>(value.number.constant));
  }
  static void read(const Value& value, Type& type) {
    type = static_cast<Type>(static_cast<int>(value.number.constant));
  }
  static void read(const Value& value, std::optional<Sum>& time) {
    if (!value.is_nil()) time = value.number;
  }

  template <class Item>
  static void read(const Value& list, std::vector<Item>& items) {
    for (const Value& item : list.items) read(item, items.emplace_back());
  }

  template <class Struct>
  static void read(const Value& list, Struct& whole) {
    static const Value nil;
    std::size_t index = 0;
    const auto next = [&]() -> const Value& {
      return index < list.items.size() ? list.items[index++] : nil;
    };
    members(whole, [&](auto&... member) { (read(next(), member), ...); });
  }
};

}  // namespace

State unpack(const Value& data) {
  State state;
  Unpacker::read(data, state);
  return state;
}

Value pack(State state) {
  std::erase_if(state.sessions, [](const Session& session) {
    return session == Session{.connection = session.connection};
  });
  std::ranges::stable_sort(state.sessions, {},
                           [](Session session) { return masked(encode(Packer::of(session))); });
  return Packer::of(state);
}

}  // namespace locksim::redis
