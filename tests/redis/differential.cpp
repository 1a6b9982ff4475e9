// Sends the same random commands to the model and to a real server, and compares every reply.
// LOCKSIM_SERVER names another server program, and LOCKSIM_SEED another seed.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <deque>

#include "analysis/confirm/real_client.hpp"
#include "analysis/confirm/replies.hpp"
#include "models/errors.hpp"
#include "models/redis/command.hpp"
#include "tests/redis/generator.hpp"
#include "tests/redis/model_server.hpp"
#include "tests/redis/versions.hpp"

namespace locksim::testing {
namespace {

using redis::Words;

std::string setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : value;
}

std::string shown(const std::optional<Value>& reply) {
  return reply ? confirm::reply_text(*reply) : "no reply";
}

/// The model and a real server, kept in step.
class Twins {
 public:
  struct Client {
    std::string name;
    std::optional<confirm::RealClient> real;
    std::optional<Words> blocked_on;
    bool in_multi = false;
    bool tracking = false;
  };

  Twins() { reconnect_all(); }

  /// Empty if they agree.
  std::string compare(Client& client, const Words& words) {
    note(fmt::format("{}: {}", client.name, fmt::join(words, " ")));
    const auto expected = model.send(words, client.name);
    client.real->send(words);
    if (!expected) client.blocked_on = words;
    if (words[0] == "CLIENT") client.tracking = words[2] == "ON";
    if (words[0] == "MULTI") client.in_multi = true;
    if (words[0] == "EXEC" || words[0] == "DISCARD") client.in_multi = false;
    return difference(words, expected, client.real->take_reply());
  }

  void send(Client& client, const Words& words) { require_same(compare(client, words)); }

  /// What the model calls a mistake, the real server must refuse too.
  void send_mistake(const Words& words) {
    note(fmt::to_string(fmt::join(words, " ")));
    CHECK_THROWS_AS(model.send(words), InputError);
    if (!real.connect_client().call(words).is_error()) require_same("only the model refuses it");
  }

  /// Compares all that came unasked, and which keys exist. That also makes expired keys go.
  void compare_side_effects() {
    real.set_clock(model.wall());
    const Words exists{"EXISTS", "s1", "s2", "h1", "h2", "l1", "l2", "e1", "z1", "z2"};
    require_same(difference(exists, redis::count_reply(model.redis->holdings(model.data).size()),
                            real.control(exists)));
    real.settle();
    for (Client& client : clients) require_same(compare_arrivals(client));
  }

  /// The late reply and the pushes that a client has had. Empty if they agree.
  std::string compare_arrivals(Client& client) {
    const Words asked = client.blocked_on.value_or(Words{"PING"});
    const auto expected = model.take_reply(client.name);
    if (expected) client.blocked_on.reset();
    return difference(asked, expected, client.real->take_reply()) +
           difference({"PING"}, sorted(model.pushes[client.name]), sorted(client.real->pushes()));
  }

  void reconnect(Client& client) {
    note(client.name + " reconnects");
    model.close(client.name);
    client.real.emplace(real);
    client.blocked_on.reset();
    client.in_multi = client.tracking = false;
    real.settle();
  }

  void restart_from_snapshot(Millis downtime) {
    note(fmt::format("restart after {} ms", downtime));
    const Value snapshot = model.redis->snapshot(model.data, model);
    model.data = Value();
    model.advance(downtime);
    model.data = model.redis->restore(snapshot, model);
    real.save_snapshot();
    real.kill();
    real.set_clock(model.wall());
    real.start(confirm::Disk::snapshot);
    reconnect_all();
    refuse_writes(false);
  }

  void refuse_writes(bool refuse) {
    if (is_valkey() && std::ranges::any_of(clients, &Client::in_multi)) return;
    note(refuse ? "too few replicas" : "enough replicas");
    model.refusal = refuse ? std::optional("NOREPLICAS") : std::nullopt;
    real.control({"CONFIG", "SET", "min-replicas-to-write", refuse ? "1" : "0"});
  }

  [[nodiscard]] bool is_valkey() const { return real.version().starts_with("Valkey"); }

  ModelServer model{{.script_cache = true}};
  confirm::RealServer real{confirm::find_server_program(setting("LOCKSIM_SERVER", "redis-server")),
                           wall_epoch};
  std::array<Client, 4> clients{{{"a"}, {"b"}, {"c"}, {"d"}}};

 private:
  static Value sorted(std::vector<Value>& messages) {
    std::ranges::sort(messages, {}, encode);
    return Value::of_items(std::exchange(messages, {}));
  }

  static std::string difference(const Words& words, const std::optional<Value>& expected,
                                const std::optional<Value>& got) {
    if (expected && got ? confirm::same_reply(words, *expected, *got) : expected == got) return "";
    return fmt::format("the model gives {}, the server {}", shown(expected), shown(got));
  }

  void reconnect_all() {
    for (Client& client : clients) reconnect(client);
  }

  void note(const std::string& line) {
    history_.push_back(fmt::format("{} {}", model.wall(), line));
    if (history_.size() > 30) history_.pop_front();
  }

  void require_same(const std::string& complaint) {
    if (!complaint.empty())
      FAIL(fmt::format("{}\nafter\n{}", complaint, fmt::join(history_, "\n")));
  }

  std::deque<std::string> history_;
};

/// Tries each known difference, and lets the generator use what this version has in common.
void adapt_to_version(Twins& twins, Generator& generator) {
  fmt::print("Comparing with {}.\n", twins.real.version());
  Twins::Client& client = twins.clients[0];
  for (const VersionDifference& entry : version_differences()) {
    std::string difference;
    for (const Words& words : entry.probe) {
      difference += twins.compare(twins.clients.at(client.blocked_on ? 1 : 0), words);
    }
    difference += twins.compare_arrivals(client);
    CHECK_MESSAGE(difference.empty() == entry.agrees_with(twins.real.version()),
                  fmt::format("{}: {}", entry.what, difference));
    if (difference.empty()) {
      generator.extend(entry.rules);
    } else {
      fmt::print("Differs in this version, so left out: {} ({:.80}).\n", entry.what, difference);
    }
    twins.reconnect(client);
    twins.send(client, {"FLUSHDB"});
  }
  twins.send(client, {"SCRIPT", "FLUSH"});
  if (twins.is_valkey()) {
    fmt::print(
        "Differs in this version, so left out: NOREPLICAS that begins during MULTI (with a broken "
        "WATCH too, the model gives EXECABORT, the server nil).\n");
  }
}

/// Often onto a deadline, or just past one.
void step_clock(Twins& twins, Generator& generator) {
  ModelServer& model = twins.model;
  model.advance(0);
  auto step = static_cast<Millis>(generator.below(700));
  if (generator.below(8) == 0) return model.jump_clock(2 * step - 700);
  for (const auto& entry : model.timers) {
    const auto left = static_cast<Millis>(model.evaluate(entry.second - model.time));
    if (left >= 0 && left <= step) step = left + static_cast<Millis>(generator.below(2));
  }
  model.advance(step);
}

Words next_command(const Twins& twins, const Twins::Client& client, Generator& generator) {
  const Millis wall = twins.model.wall();
  const std::size_t roll = generator.below(100);
  if (client.in_multi && roll < 25) return {"EXEC"};
  const bool scripts = !client.tracking || generator.has("$tracked_script");
  if (roll < (scripts ? 60 : 80)) return generator.expand("$command", wall);
  if (roll < 80) return generator.script_command(wall);
  if (roll < 88) return generator.expand(client.in_multi ? "$in_multi" : "$transaction", wall);
  if (roll < 92) return generator.expand("$blocking", wall);
  if (generator.below(40) == 0) return generator.expand("$rare", wall);
  return generator.expand(client.in_multi ? "$command" : "$alone", wall);
}

TEST_CASE("the model and a real server give the same replies") {
  constexpr int commands = 25'000;
  Twins twins;
  Generator generator(std::stoull(setting("LOCKSIM_SEED", "1")));
  adapt_to_version(twins, generator);

  std::map<std::string, int> uses;
  for (int sent = 0; sent < commands;) {
    Twins::Client& client = twins.clients.at(generator.below(twins.clients.size()));
    const std::size_t roll = generator.below(2000);
    if (roll == 0) {
      twins.restart_from_snapshot(static_cast<Millis>(generator.below(2000)));
    } else if (roll < 60 && (roll < 4 || twins.model.refusal)) {
      twins.refuse_writes(!twins.model.refusal);
    } else if (roll < 15) {
      twins.reconnect(client);
    } else if (roll < 35) {
      twins.send_mistake(generator.expand("$mistake", twins.model.wall()));
    } else if (roll < 200) {
      step_clock(twins, generator);
    } else if (!client.blocked_on) {
      const Words words = next_command(twins, client, generator);
      twins.send(client, words);
      ++uses[redis::upper_case(words[0])];
      ++sent;
    }
    twins.compare_side_effects();
  }

  for (const redis::Command& command : redis::command_table()) {
    const std::string name(command.name);
    if (twins.real.knows(name)) CHECK_MESSAGE(uses[name] > 0, name, " was never sent");
  }
  fmt::print("{} commands agree, among them {} scripts and {} EXECs.\n", commands,
             uses["EVAL"] + uses["EVALSHA"], uses["EXEC"]);
}

}  // namespace
}  // namespace locksim::testing
