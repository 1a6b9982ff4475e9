#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "analysis/explain/story.hpp"

namespace locksim::test {

inline Value command_of(const std::vector<std::string>& words) {
  Value command = Value::of_items();
  for (const std::string& word : words) command.items.push_back(Value::of_string(word));
  return command;
}

inline std::vector<HeldKey> lock_of(const std::string& owner, std::optional<Millis> expires,
                                    const std::string& key = "lock") {
  return {{key, owner + "1", {owner}, expires}};
}

inline const std::vector<HeldKey> no_keys;

/// Writes down a run as the world would, with every message taking 1 ms.
class Run {
 public:
  using enum RecordKind;

  explicit Run(std::vector<std::string> servers = {"redis"}) {
    scenario.servers = std::move(servers);
    scenario.clients = {{"A", 0, 0}, {"B", 0, 1}, {"C", 0, 2}};
    scenario.latency = {1, 1};
    scenario.recover_within = 20'000;
  }

  Record& add(RecordKind kind, const std::string& actor, Record details = {}) {
    details.at = now;
    details.kind = kind;
    details.actor = actor;
    return records.emplace_back(std::move(details));
  }

  /// A round trip. `keys` is what the server holds afterwards, if the command writes.
  void call(const std::string& client, const std::string& server,
            const std::vector<std::string>& words, const Value& reply,
            const std::optional<std::vector<HeldKey>>& keys = {}, const std::string& task = "") {
    const int request = messages_++;
    const int response = messages_++;
    add(send, client,
        {.peer = server, .task = task, .message = request, .command = command_of(words)});
    ++now;
    add(execute, server,
        {.peer = client,
         .message = request,
         .wrote = keys.has_value(),
         .command = command_of(words),
         .keys = keys});
    add(answer, server, {.peer = client, .message = response, .request = request, .reply = reply});
    ++now;
    add(receive, client, {.peer = server, .task = task, .message = response, .reply = reply});
  }

  /// SET NX PX 10000 on each of these servers in turn.
  void acquire(const std::string& client, const std::vector<std::string>& servers = {"redis"},
               const std::string& key = "lock") {
    const Millis asked = now;
    add(attempt, client, {.key = key});
    for (const std::string& server : servers) {
      call(client, server, {"SET", key, client + "1", "NX", "PX", "10000"}, Value::status("OK"),
           lock_of(client, now + 10'001, key));
    }
    add(granted, client, {.key = key, .until = asked + 10'000});
  }

  void take(const std::string& client, const std::vector<std::string>& servers = {"redis"}) {
    acquire(client, servers);
    add(enter, client, {.text = "write"});
  }

  void done(const std::string& client) {
    add(leave, client);
    add(releasing, client, {.key = "lock"});
  }

  reports::Evidence tell(const std::string& property, const std::string& actor,
                         const std::string& peer = "", const std::string& text = "") {
    add(violation, actor, {.peer = peer, .key = "lock", .text = text});
    return explain::tell_story(scenario, property, records);
  }

  std::string cause(const std::string& property, const std::string& actor,
                    const std::string& peer = "") {
    return tell(property, actor, peer).cause;
  }

  Scenario scenario;
  std::vector<Record> records;
  Millis now = 0;

 private:
  int messages_ = 0;
};

}  // namespace locksim::test
