#pragma once

#include <map>

#include "models/redis/redis.hpp"
#include "models/redis/state.hpp"

namespace locksim::testing {

/// A model server on a machine of its own, whose clock is set by hand. Times are plain numbers
/// unless a test makes `time` an instant, and then `unknowns` gives their values.
class ModelServer final : public Host {
 public:
  explicit ModelServer(RedisOptions options = {}) : redis(make_redis(std::move(options))) {}

  /// The reply, unless the command blocks.
  std::optional<Value> send(const redis::Words& words, const std::string& from = "own") {
    Value request = Value::of_items();
    for (const std::string& word : words) request.items.push_back(Value::of_string(word));
    caller = from;
    redis->serve(data, request, *this);
    return take_reply(from);
  }

  std::optional<Value> take_reply(const std::string& to) {
    auto reply = replies.extract(to);
    return reply ? std::optional(std::move(reply.mapped())) : std::nullopt;
  }

  void close(const std::string& closed) {
    caller = closed;
    redis->disconnect(data, *this);
    pushes.erase(closed);
  }

  /// Lets time pass. As in real Redis, a timer fires only once its time is in the past.
  void advance(Millis millis) {
    time = time + static_cast<double>(millis);
    const std::string held = encode(data);
    std::erase_if(timers, [&](const auto& entry) { return held.find(entry.first) == held.npos; });
    for (const auto& [name, when] : timers) {
      if (evaluate(when) < evaluate(time)) redis->timer_fired(data, name, *this);
    }
  }

  void jump_clock(Millis millis) {
    redis->pin_deadlines(data, *this);
    offset += millis;
    for (auto& entry : timers) entry.second = entry.second - static_cast<double>(millis);
    advance(0);
  }

  [[nodiscard]] Millis wall() const { return static_cast<Millis>(evaluate(time)) + offset; }

  [[nodiscard]] double evaluate(const Sum& sum) const {
    double total = sum.constant;
    for (const auto& part : sum.parts) total += part.weight * unknowns.at(part.variable);
    return total;
  }

  /// A new instant, which the model cannot tell from any other without asking.
  Sum instant(double value) {
    unknowns.push_back(value);
    return Sum::of_instant(static_cast<sim::Variable>(unknowns.size() - 1));
  }

  bool at_most_zero(const Sum& sum) override {
    ++questions;
    return evaluate(sum) <= 0;
  }
  int choose(int options) override {
    ++questions;
    return choice % options;
  }
  std::string fresh_token() override { return mark({AtomKind::token, tokens_++}); }
  Sum remainder(const Sum& sum, Millis modulus) override {
    unknowns.push_back(static_cast<double>(static_cast<Millis>(evaluate(sum)) % modulus));
    const auto variable = static_cast<sim::Variable>(unknowns.size() - 1);
    return Sum::of_quantity(sim::Summand::Kind::remainder, variable, {0, modulus - 1});
  }

  Sum now() override { return time; }
  Sum clock_offset() override {
    ++questions;
    return static_cast<double>(offset);
  }
  std::string timer(const Sum& when) override {
    Atom atom{AtomKind::timer, 0};
    while (timers.contains(mark(atom))) ++atom.number;
    return timers.emplace(mark(atom), when).first->first;
  }
  Sum due(const std::string& name) override { return timers.at(name); }

  std::string connection() override {
    ++questions;
    return caller;
  }
  void reply(Value value) override { replies[caller] = std::move(value); }
  void reply_to(const std::string& to, Value value) override { replies[to] = std::move(value); }
  void push(const std::string& to, Value value) override { pushes[to].push_back(std::move(value)); }

  std::optional<std::string> write_refusal() override { return refusal; }
  void wrote() override { ++writes; }
  int connected_replicas() override { return 0; }
  int acknowledged_replicas() override { return 0; }
  void wait_for_replicas(ReplicaWait wait) override {
    const Value none = Value::of_number(0);
    reply(wait.aof ? Value::of_items({none, none}) : none);
  }

  void broke(const std::string& /*property*/, const std::string& /*sentence*/) override {}
  std::string claim() override { return requester.attempt; }
  Claimant claimant() override { return requester; }
  void affected_grant(const std::string& /*key*/, const std::string& whose, GrantEffect effect,
                      const std::string& /*connection*/) override {
    if (effect.kind == GrantEffect::Kind::disturbed) disturbances.push_back(whose);
  }

  std::unique_ptr<Redis> redis;
  Value data;

  Sum time;
  Millis offset = wall_epoch;
  std::vector<double> unknowns;
  std::map<std::string, Sum> timers;
  std::optional<std::string> refusal;
  Claimant requester;
  std::string caller;
  int choice = 0;

  std::map<std::string, Value> replies;
  std::map<std::string, std::vector<Value>> pushes;
  std::vector<std::string> disturbances;
  int questions = 0;  ///< Of the kinds that make a search larger.
  int writes = 0;

 private:
  std::uint32_t tokens_ = 0;
};

}  // namespace locksim::testing
