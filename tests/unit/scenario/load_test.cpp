#include <algorithm>
#include <nlohmann/json.hpp>

#include "models/loader/starter.hpp"
#include "models/scenario/catalog.hpp"
#include "tests/unit/scenario/support.hpp"

namespace locksim::testing {

TEST_CASE("only the recipe and the work are required") {
  const LoadedScenario loaded = load(lease);
  const Scenario& scenario = loaded.scenario;
  CHECK(scenario.name == "test");
  CHECK(load(lease, {"name= "}).scenario.name == "test");
  CHECK(scenario.servers == Names{"redis"});
  CHECK(scenario.latency == Range{1, 50});
  CHECK(lock_setting(loaded, "ttl") == 30'000);
  CHECK(scenario.recover_within == 60'000);
  CHECK(scenario.max_faults == unlimited);
  CHECK(names_of(scenario.clients) == Names{"A", "B"});
  CHECK(scenario.clients[1].process == 1);
  const ClientGroup& group = scenario.groups.at(0);
  CHECK(group.keys == Names{"lock"});
  CHECK(!group.start);
  CHECK(group.timeout == 2000);
  CHECK(group.retry_delay == Range{100, 300});
  CHECK(scenario.properties ==
        Names{"mutual-exclusion", "lease-exclusion", "owner-release", "availability"});
  CHECK(scenario.files.contains("locks/set-nx-px.lua"));
  CHECK(std::ranges::count(loaded.defaults, "lock.ttl") == 1);
  CHECK(std::ranges::count(loaded.defaults, "clients.work") == 0);
}

TEST_CASE("a file as people save it gives the clean file's result") {
  const std::string saved =
      "\xEF\xBB\xBF// ours\r\n{ \"$schema\": \"s.json\", /* , */\r\n"
      R"("lock": {"recipe": " SET-NX-PX", "ttl": "0.5M"}, "clients": {"count": "2", "work": "0 .. 5 s", "keys": "lock"}})"
      "\r\n";
  CHECK(*load(saved).resolved == *load(lease).with({"clients.count=2"}).resolved);
}

TEST_CASE("servers are named by their deployment") {
  CHECK(load(lease, {"lock.recipe=redlock", "deployment.nodes=3"}).scenario.servers ==
        Names{"r1", "r2", "r3"});
  CHECK(load(lease, {"deployment.kind=cluster"}).scenario.servers == Names{"master", "replica"});
  CHECK(
      load(lease, {"deployment.kind=sentinel", "deployment.replicas=2", "workload.kind=inventory"})
          .scenario.servers == Names{"master", "replica1", "replica2", "db"});
  CHECK(load(lease, {"lock.recipe=etcd"}).scenario.servers == Names{"etcd"});
}

TEST_CASE("clients are lettered, and spread over their processes") {
  const Scenario scenario = load(lease, {"clients.count=1000", "clients.processes=2"}).scenario;
  CHECK(scenario.clients[26].name == "AA");
  CHECK(scenario.clients[999].name == "ALL");
  CHECK(scenario.clients[499].process == 0);
  CHECK(scenario.clients[500].process == 1);
}

TEST_CASE("derived defaults follow a variant's changes") {
  const LoadedScenario base = load(lease, {"lock.recipe=watchdog", "deployment.kind=sentinel"});
  CHECK(base.scenario.deployment.failover_time == Range{29'000, 32'000});
  const LoadedScenario changed = base.with({"lock.ttl=10s", "deployment.down_after=500ms"});
  CHECK(lock_setting(changed, "renew_every") == 3333);
  CHECK(changed.scenario.recover_within == 20'000);
  CHECK(changed.scenario.deployment.failover_time == Range{0, 2500});
  CHECK(lock_setting(base, "renew_every") == 10'000);
}

TEST_CASE("faults strike their usual targets, or those that are named") {
  const LoadedScenario base = load(lease, {"deployment.kind=sentinel", "workload.kind=inventory"});
  const auto check_targets = [&](const std::string& name, const Names& settings,
                                 const Indices& clients, const Indices& servers) {
    CAPTURE(name);
    const Fault fault = base.with_fault(name, settings).scenario.faults.at(0);
    CHECK(fault.clients == clients);
    CHECK(fault.servers == servers);
  };
  check_targets("client-crash", {}, {0, 1}, {});
  check_targets("node-crash", {}, {}, {0, 1});
  check_targets("clock-jump", {"forward=1s"}, {0, 1}, {0, 1});
  check_targets("clock-jump", {"on=b,replicas"}, {1}, {1});
  check_targets("clock-skew", {"up_to=1s"}, {0, 1}, {0, 1});
  check_targets("partition", {"up_to=1s"}, {}, {0, 1, 2});
  check_targets("partition", {"up_to=1s", "on=masters"}, {}, {0});
  check_targets("message-loss", {}, {0, 1}, {0, 1, 2});
}

TEST_CASE("a fault's settings arrive") {
  const Scenario scenario =
      load(
          lease,
          {R"(faults.pause=[{"up_to": "1s"}, {"up_to": "2s", "during": "release", "task": "background", "max": 3}])",
           "faults.thread-death.during=work", "faults.node-crash.power_loss=true",
           "faults.node-crash.downtime=0..1s", "faults.clock-drift.rate=10%"})
          .scenario;
  const std::vector<Fault>& faults = scenario.faults;
  REQUIRE(faults.size() == 5);
  CHECK((faults[0].up_to == 1000 && !faults[0].during &&
         faults[0].task == TaskFilter::whole_process));
  CHECK((faults[1].max == 3 && faults[1].during == Phase::release &&
         faults[1].task == TaskFilter::background));
  CHECK((faults[2].during == Phase::work && faults[2].task == TaskFilter::main));
  CHECK((faults[3].power_loss && faults[3].downtime == Range{0, 1000}));
  CHECK(faults[4].rate == 0.1);
}

TEST_CASE("faults can be added and taken away") {
  const LoadedScenario both = load(lease).with_fault("pause", {"up_to=5s"}).with_fault("eviction");
  CHECK(both.fault_paths == Names{"faults.pause", "faults.eviction"});
  CHECK(std::ranges::count(both.faults_not_tried, "pause") == 0);
  CHECK(std::ranges::count(both.faults_not_tried, "partition") == 1);
  CHECK(std::ranges::count(both.faults_not_tried, "manual-failover") == 0);
  CHECK(std::ranges::count(both.with({"faults.pause.max=0"}).faults_not_tried, "pause") == 1);
  CHECK(both.without_fault("pause").fault_paths == Names{"faults.eviction"});
  CHECK(both.without_faults().faults_not_tried == both.applicable_faults);
}

TEST_CASE("the properties are those named, else those expected, else all that apply") {
  const Scenario expecting = load(lease, {"expect.availability=violated"}).scenario;
  CHECK(expecting.properties == Names{"availability"});
  CHECK(expecting.expect_violation.at("availability"));
  const Scenario named =
      load_scenario_text(lease, "t",
                         {{"expect.availability=violated"}, {"Assertions", "fifo-order"}})
          .scenario;
  CHECK(named.properties == Names{"assertions", "fifo-order"});
  CHECK(!named.expect_violation.at("assertions"));
  const Names sale =
      load(lease, {"lock.recipe=zookeeper", "workload.kind=inventory"}).scenario.properties;
  CHECK(std::ranges::count(sale, "owner-release") == 0);
  CHECK(std::ranges::count(sale, "no-oversell") == 1);
  CHECK(std::ranges::count(sale, "fencing-order") == 1);
}

TEST_CASE("every field that a report shows can be set to the value shown") {
  const LoadedScenario base = load(lease, {"lock.recipe=watchdog", "deployment.kind=sentinel",
                                           "faults.pause.0.up_to=1s", "clients.0.name=web"});
  CHECK(base.time_fields.size() >= 10);
  for (const TimeField& time : base.time_fields) {
    CAPTURE(time.field);
    const LoadedScenario changed = base.with({time.field + "=7ms"});
    CHECK(std::ranges::find(changed.time_fields, time.field, &TimeField::field)->value ==
          Range{7, 7});
  }
}

TEST_CASE("every built-in program starts from a starter, and comes back from a result unchanged") {
  const auto check_starter = [](const std::string& recipe, const std::string& workload) {
    CAPTURE(recipe);
    CAPTURE(workload);
    LoadedScenario loaded = load(starter_scenario(recipe, workload));
    for (const std::string& name : Names(loaded.faults_not_tried)) {
      loaded = loaded.with({"faults." + name + "=" + find_fault_type(name)->example});
    }
    CHECK(loaded.faults_not_tried.empty());
    const nlohmann::ordered_json saved = loaded.saved();
    const LoadedScenario again = load_saved_scenario(saved, "result.json");
    CHECK(again.saved() == saved);
    CHECK(again.scenario.groups[0].lock.settings == loaded.scenario.groups[0].lock.settings);
    for (std::size_t i = 0; i < loaded.scenario.faults.size(); ++i) {
      CHECK(again.scenario.faults.at(i).clients == loaded.scenario.faults[i].clients);
      CHECK(again.scenario.faults.at(i).servers == loaded.scenario.faults[i].servers);
    }
  };
  for (const std::string& recipe : builtin_programs(ProgramRole::recipe))
    check_starter(recipe, "exclusive");
  for (const std::string& workload : builtin_programs(ProgramRole::workload))
    check_starter("set-nx-px", workload);
}

}  // namespace locksim::testing
