#include "models/redis/redis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/redis/command.hpp"
#include "models/redis/grants.hpp"
#include "models/redis/lapse.hpp"
#include "models/redis/script_engine.hpp"
#include "models/redis/sharing.hpp"

namespace locksim {
namespace redis {
namespace {

std::string summary(const Key& key) {
  if (key.type == Type::string) return key.elements[0].value;
  Words parts;
  for (const Element& element : key.elements) {
    const bool paired = key.type == Type::hash || key.type == Type::zset;
    parts.push_back(paired ? element.name + ": " + element.value : element.name);
  }
  const std::string text = fmt::to_string(fmt::join(parts, ", "));
  return key.type == Type::list ? "[" + text + "]" : "{" + text + "}";
}

bool drop_key_of(Call& call, const std::string& timer) {
  const auto key = std::ranges::find(call.state.keys, timer, &Key::timer);
  if (key == call.state.keys.end()) return false;
  call.drop(*key);
  return true;
}

class Master final : public Redis {
 public:
  explicit Master(RedisOptions options) : options_(std::move(options)) {}

  void serve(Value& data, const Value& request, Host& host) override {
    Words words;
    for (const Value& item : request.items) words.push_back(item.text);
    Call call = begin(data, host);
    GrantReview review(call, host.claimant());
    const std::vector<Key> before = options_.has_crowd() ? call.state.keys : std::vector<Key>();
    Value reply = admit(call, words);
    if (options_.has_crowd()) {
      note_changes(call, before);
      host.reached(call.reach);
    }
    review.finish();
    if (!call.blocked) host.reply(std::move(reply));
    serve_waiters(call);
    data = call.finish();
  }

  void timer_fired(Value& data, const std::string& timer, Host& host) override {
    Call call = begin(data, host);
    auto& waiters = call.state.waiters;
    const auto waiter = std::ranges::find(waiters, timer, &Waiter::timer);
    if (waiter == waiters.end()) {
      drop_key_of(call, timer);
    } else {
      host.reply_to(waiter->connection, Value());
      waiters.erase(waiter);
    }
    data = call.finish();
  }

  void disconnect(Value& data, Host& host) override {
    State state = unpack(data);
    if (state.sessions.empty() && state.waiters.empty()) return;
    const std::string connection = host.connection();
    const auto is_callers = [&](const auto& entry) { return entry.connection == connection; };
    std::erase_if(state.sessions, is_callers);
    std::erase_if(state.waiters, is_callers);
    data = pack(std::move(state));
  }

  std::vector<Holding> holdings(const Value& data) override {
    std::vector<Holding> held;
    for (const Key& key : unpack(data).keys) {
      Holding holding{
          .key = key.name, .value = summary(key), .timer = key.timer, .deadline = key.deadline};
      for (const Element& element : key.elements) {
        for (const Claim& claim : element.claims) {
          if (is_shown(claim)) insert_word(holding.claims, claim.token);
        }
      }
      held.push_back(std::move(holding));
    }
    return held;
  }

  Value snapshot(const Value& data, Host& host) override {
    Call call = pinned(data, host);
    for (Key& key : call.state.keys) key.timer.clear();
    return pack({.keys = std::move(call.state.keys)});
  }

  Value restore(const Value& snapshot, Host& host) override {
    Call call = begin(snapshot, host);
    std::vector<Key> live;
    std::vector<Key> expired;
    for (Key& key : call.state.keys) {
      if (key.deadline) {
        const Sum due = *key.deadline - host.clock_offset();
        if (host.less(due, host.now())) {
          expired.push_back(std::move(key));
          continue;
        }
        key.timer = host.timer(due);
        key.deadline.reset();
      }
      live.push_back(std::move(key));
    }
    for (const Key& key : expired) lapse_with(key, live);
    return pack({.keys = std::move(live)});
  }

  void pin_deadlines(Value& data, Host& host) override { data = pinned(data, host).finish(); }

  void refuse(Value& data, const Value& request, Host& host) override {
    Call call = begin(data, host);
    if (Session* transaction = call.session_if(&Session::in_multi)) {
      transaction->multi_refused = true;
      transaction->queued.clear();
      if (upper_case(request.items.at(0).text) == "EXEC") admit(call, {"DISCARD"});
    }
    data = call.finish();
  }

  bool evict(Value& data, const std::string& timer, Host& host) override {
    Call call = begin(data, host);
    const bool dropped = drop_key_of(call, timer);
    data = call.finish();
    return dropped;
  }

 private:
  Call begin(const Value& data, Host& host) { return {data, host, options_, scripts_}; }

  Call pinned(const Value& data, Host& host) {
    Call call = begin(data, host);
    for (Key& key : call.state.keys) {
      if (!key.timer.empty()) key.deadline = call.wall_deadline(key);
    }
    return call;
  }

  RedisOptions options_;
  ScriptEngine scripts_;
};

}  // namespace
}  // namespace redis

std::unique_ptr<Redis> make_redis(RedisOptions options) {
  return std::make_unique<redis::Master>(std::move(options));
}

}  // namespace locksim
