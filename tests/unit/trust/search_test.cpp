#include <doctest/doctest.h>

#include "models/loader/load.hpp"
#include "models/system/model.hpp"
#include "sim/check.hpp"
#include "sim/simulate.hpp"

namespace locksim::test {
namespace {

LoadedScenario paused_redlock(std::vector<std::string> settings) {
  return load_scenario_text(
      R"({"lock": {"recipe": "redlock"}, "deployment": {"nodes": 3}, "clients": {"work": "0..5s"},
          "faults": {"pause": {"up_to": "10s"}}, "properties": ["mutual-exclusion"]})",
      "redlock.json", {std::move(settings)});
}

sim::CheckResult search(const Scenario& scenario, Reductions reductions, int threads,
                        std::atomic<int>* models_made = nullptr) {
  const std::string& property = scenario.properties[0];
  const sim::ModelFactory factory = model_factory(scenario, property, {reductions});
  const auto counted = [&] {
    if (models_made != nullptr) ++*models_made;
    return factory();
  };
  return sim::check(counted, model_factory(scenario, property, ModelOptions::concrete()),
                    {.states_before_threads = 0}, {.threads = threads});
}

}  // namespace

// A count that falls may be a reduction that has begun to lose runs. Find out why before changing
// it.
TEST_CASE("the numbers of states are as they were") {
  const auto states = [](std::vector<std::string> settings,
                         Reductions reductions = Reductions::all()) {
    const sim::CheckResult result =
        search(paused_redlock(std::move(settings)).scenario, reductions, 1);
    CHECK(result.stop == sim::Stop::none);
    return result.states;
  };
  CHECK(states({}) == 352);
  CHECK(states({}, Reductions::all().without(Reduction::symmetry)) == 2665);
  CHECK(states({"deployment.nodes=2"}, {}) == 7305);
  CHECK(states({"clients.count=3"}) == 6436);
  CHECK(states({"faults.partition.up_to=1s", "faults.pause=null"}) == 39358);
  CHECK(states({"lock.recipe=watchdog", "deployment.kind=single", "clients.work=0..1m"}) == 256);
  CHECK(states({"lock.recipe=fenced", "deployment.kind=sentinel", "properties=fencing-order"}) ==
        312);
}

TEST_CASE("threads share a search from its first states on") {
  std::atomic<int> models = 0;
  const LoadedScenario safe = paused_redlock({"clients.count=3"});
  CHECK(search(safe.scenario, Reductions::all(), 3, &models).stop == sim::Stop::none);
  CHECK(models == 3);
  // This one starts over, when a thread finds that the recipe names its nodes.
  const LoadedScenario broken =
      paused_redlock({"lock.recipe=redlock-sequential", "faults.pause.up_to=30s"});
  CHECK(search(broken.scenario, Reductions::all(), 3).violation.has_value());
}

TEST_CASE("threads share a simulation, and find the same first violation") {
  const LoadedScenario loaded = paused_redlock({"faults.pause.up_to=25s"});
  const sim::ModelFactory factory =
      model_factory(loaded.scenario, "mutual-exclusion", ModelOptions::concrete());
  const sim::Simulation alone = sim::simulate(factory, 1, 3000, {});
  const sim::Simulation shared = sim::simulate(factory, 1, 3000, {.threads = 3});
  CHECK(shared.runs == alone.runs);
  CHECK(shared.schedule == alone.schedule);
}

}  // namespace locksim::test
