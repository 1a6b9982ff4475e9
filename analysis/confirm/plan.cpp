#include "analysis/confirm/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "models/errors.hpp"
#include "models/redis/command.hpp"
#include "models/redis/script_engine.hpp"

namespace locksim::confirm {
namespace {

/// Real Redis has these and the model has not. Attacks on its Lua sandbox have come through them.
/// Without `_G` and `getfenv`, a script can reach a global only by writing its name.
constexpr std::array<std::string_view, 14> barred_names{
    "_G",       "getfenv",   "setfenv", "load",     "loadstring", "collectgarbage", "gcinfo",
    "newproxy", "coroutine", "cjson",   "cmsgpack", "struct",     "package",        "require"};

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

ConfirmPlan plan_confirmation(const Scenario& scenario, const std::vector<TraceStep>& steps) {
  const Deployment& deployment = scenario.deployment;
  if (!deployment.is_redis()) throw NotPlayable("its lock server is not Redis");
  const auto first_replica = scenario.servers.begin() + deployment.nodes;
  ConfirmPlan plan{.steps = steps,
                   .masters = {scenario.servers.begin(), first_replica},
                   .replicas = {first_replica, first_replica + deployment.replicas},
                   .cluster = deployment.kind == DeploymentKind::cluster};
  for (const Fault& fault : scenario.faults)
    plan.drift_rate = std::max(plan.drift_rate, fault.rate);

  redis::ScriptEngine scripts;
  bool reaches_redis = false;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const TraceStep& step = steps[i];
    if (step.kind == RecordKind::answer && step.request) plan.answers[*step.request] = i;
    if (step.kind != RecordKind::execute || std::ranges::count(plan.masters, step.actor) +
                                                    std::ranges::count(plan.replicas, step.actor) ==
                                                0) {
      continue;
    }
    try {
      vet_command(step.command, scripts);
    } catch (const InputError& error) {
      throw NotPlayable(fmt::format("step {}: {}", i + 1, error.what()));
    }
    reaches_redis = true;
    const std::string name = redis::upper_case(step.command[0]);
    if (name == "WAIT") plan.waiting.emplace(step.actor, step.connection.value_or(-1));
    if (name == "WAITAOF") plan.waits_for_aof = true;
  }
  if (!reaches_redis) throw NotPlayable("no Redis server runs a command in it");
  return plan;
}

}  // namespace locksim::confirm
