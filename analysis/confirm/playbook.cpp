#include "analysis/confirm/playbook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "models/errors.hpp"
#include "models/redis/command.hpp"
#include "models/redis/script_engine.hpp"

namespace locksim::confirm {
namespace {

using Json = nlohmann::ordered_json;

/// Real Redis has these and the model has not. Attacks on its Lua sandbox have come through them.
/// Without `_G` and `getfenv`, a script can reach a global only by writing its name.
constexpr std::array<std::string_view, 14> barred_names{
    "_G",       "getfenv",   "setfenv", "load",     "loadstring", "collectgarbage", "gcinfo",
    "newproxy", "coroutine", "cjson",   "cmsgpack", "struct",     "package",        "require"};

Value from_json(const Json& reply) {
  if (reply.is_number()) return Value::of_number(reply.get<double>());
  if (reply.is_string()) return Value::of_string(reply.get<std::string>());
  Value table = reply.is_array() ? Value::of_items() : Value();
  if (reply.is_array()) std::ranges::transform(reply, std::back_inserter(table.items), from_json);
  for (const char* name : {"ok", "err"}) {
    if (reply.contains(name)) table.set(name, from_json(reply.at(name)));
  }
  return table;
}

Move read_move(const reports::Step& step, const Json& json) {
  Move move{step, from_json(json.value("reply", Json())), json.contains("wrote")};
  const Json connection = json.value("connection", Json());
  const Json copies = json.value("copies", Json());
  if (connection.is_number_integer()) move.connection = connection.get<std::int64_t>();
  if (copies.is_number_unsigned()) move.copies = copies.get<std::size_t>();
  return move;
}

void vet_script(const std::string& source, redis::ScriptEngine& scripts) {
  scripts.compile(source);
  const auto in_name = [](char letter) {
    return letter == '_' || std::isalnum(letter, std::locale::classic());
  };
  for (auto end = source.begin(); end != source.end();) {
    const auto begin = std::find_if(end, source.end(), in_name);
    end = std::find_if_not(begin, source.end(), in_name);
    const std::string_view name(begin, end);
    if (std::ranges::find(barred_names, name) == barred_names.end()) continue;
    throw InputError(fmt::format(
        "its script has the word '{}', and no such script is sent to a real server", name));
  }
}

void vet_command(const redis::Words& words, redis::ScriptEngine& scripts) {
  const std::string_view name = redis::look_up(words).name;
  if (name == "EVAL") vet_script(words[1], scripts);
  if (name == "SCRIPT" && words.size() > 2 && redis::upper_case(words[1]) == "LOAD") {
    vet_script(words[2], scripts);
  }
}

}  // namespace

Playbook read_playbook(const Scenario& scenario, const std::vector<reports::Step>& steps,
                       const Json& trace) {
  const Deployment& deployment = scenario.deployment;
  if (!deployment.is_redis()) throw NotPlayable("its lock server is not Redis");
  const auto first_replica = scenario.servers.begin() + deployment.nodes;
  Playbook book{.masters = {scenario.servers.begin(), first_replica},
                .replicas = {first_replica, first_replica + deployment.replicas},
                .cluster = deployment.kind == DeploymentKind::cluster};
  for (const Fault& fault : scenario.faults)
    book.drift_rate = std::max(book.drift_rate, fault.rate);

  redis::ScriptEngine scripts;
  bool reaches_redis = false;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Move& move = book.moves.emplace_back(read_move(steps[i], trace.at(i)));
    if (move.kind == "answer" && move.request) book.answers[*move.request] = i;
    if (move.kind != "execute" || std::ranges::count(book.masters, move.actor) +
                                          std::ranges::count(book.replicas, move.actor) ==
                                      0) {
      continue;
    }
    try {
      vet_command(move.command, scripts);
    } catch (const InputError& error) {
      throw NotPlayable(fmt::format("step {}: {}", i + 1, error.what()));
    }
    reaches_redis = true;
    const std::string name = redis::upper_case(move.command[0]);
    if (name == "WAIT") book.waiting.emplace(move.actor, move.connection);
    if (name == "WAITAOF") book.waits_for_aof = true;
  }
  if (!reaches_redis) throw NotPlayable("no Redis server runs a command in it");
  return book;
}

}  // namespace locksim::confirm
