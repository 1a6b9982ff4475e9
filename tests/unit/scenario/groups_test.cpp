#include <nlohmann/json.hpp>

#include "tests/unit/scenario/support.hpp"

namespace locksim::testing {
namespace {

const std::string two_groups = R"({
  "lock": { "recipe": "watchdog", "ttl": "30s" },
  "clients": [
    { "name": "web", "count": 2, "processes": 1, "work": "1s", "mode": "read" },
    { "name": "batch", "count": 1, "work": "1m", "attempts": "forever", "lock": { "ttl": "90s" } }
  ],
  "faults": { "pause": [{ "up_to": "1s", "on": "batch" }, { "up_to": "2s" }] }
})";

}  // namespace

TEST_CASE("groups have their own settings") {
  const LoadedScenario loaded = load(two_groups);
  const Scenario& scenario = loaded.scenario;
  CHECK(scenario.groups[0].reads);
  CHECK(scenario.groups[1].attempts == unlimited);
  CHECK(lock_setting(loaded, "renew_every", 0) == 10'000);
  CHECK(lock_setting(loaded, "renew_every", 1) == 30'000);
  CHECK(scenario.recover_within == 180'000);
  CHECK((scenario.clients[1].process == 0 && scenario.clients[2].process == 1));
  CHECK(scenario.faults[0].clients == Indices{2});
  CHECK(loaded.fault_paths == Names{"faults.pause.0", "faults.pause.1"});
  CHECK(*load_saved_scenario(loaded.saved(), "r").resolved == *loaded.resolved);
}

TEST_CASE("a group inherits the lock's given parameters") {
  CHECK(lock_setting(load(two_groups, {"lock.renew_every=2s"}), "renew_every", 1) == 2000);
  const LoadedScenario mixed = load(two_groups, {"clients.web.lock.recipe=plain-del"});
  CHECK(mixed.scenario.groups[0].lock.file == "locks/plain-del.lua");
  CHECK(mixed.scenario.groups[1].lock.file == "locks/watchdog.lua");
}

TEST_CASE("an override reaches one entry of a list, or all") {
  const auto rounds = [](const std::string& assignment) {
    const Scenario scenario = load(two_groups, {assignment}).scenario;
    return Indices{scenario.groups[0].rounds, scenario.groups[1].rounds};
  };
  CHECK(rounds("clients.batch.rounds=3") == Indices{1, 3});
  CHECK(rounds("clients.0.rounds=3") == Indices{3, 1});
  CHECK(rounds("clients[1].rounds=3") == Indices{1, 3});
  CHECK(rounds("clients.rounds=3") == Indices{3, 3});
  CHECK(load(two_groups, {"faults.pause.2.up_to=3s"}).scenario.faults.at(2).up_to == 3000);
  CHECK(load(two_groups, {"faults.pause.0=null"}).scenario.faults.at(0).up_to == 2000);
  CHECK(load(two_groups, {"faults=null"}).scenario.faults.empty());
  check_says(refusal(two_groups, {"faults.pause.5.max=2"}), "the next one is 2");
  check_says(refusal(two_groups, {"faults.puase=null"}), R"(Did you mean "pause"?)");
}

TEST_CASE("an override that a group's own value would hide is refused") {
  check_says(refusal(two_groups, {"lock.ttl=20s"}),
             "--set lock.ttl=20s: lock.ttl: a group's own value would hide this. Set "
             "clients.batch.lock.ttl");
  CHECK(lock_setting(load(two_groups, {"lock.ttl=20s", "clients.batch.lock.ttl=5s"}), "ttl", 1) ==
        5000);
}

TEST_CASE("a name that means two things cannot aim a fault") {
  check_says(refusal(two_groups, {"clients.web.name=C", "faults.pause.0.on=C"}),
             "is also the name of");
  check_says(refusal(two_groups, {"clients.web.name=batch"}), "two groups are called");
}

}  // namespace locksim::testing
