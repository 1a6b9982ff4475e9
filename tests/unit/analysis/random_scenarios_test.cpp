#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <random>

#include "analysis/verify.hpp"
#include "models/builtin_files.hpp"
#include "models/loader/load.hpp"
#include "tests/unit/environment.hpp"

// Every recipe under every fault, at real time scales. LOCKSIM_RANDOM_SCENARIOS sets how many, and
// LOCKSIM_RANDOM_FIRST the first seed.

namespace locksim::analysis {
namespace {

class ScenarioMaker {
 public:
  explicit ScenarioMaker(std::uint64_t seed) : random_(seed) {
    for (const auto& file : builtin_lua_files()) {
      const std::filesystem::path path(file.first);
      if (path.parent_path() == "locks") recipes_.push_back(path.stem());
    }
    loaded = load_scenario_text(
        fmt::format(R"({{"lock": {{"recipe": "{}"}}, "clients": {{"count": 2, "work": "0..5s"}}}})",
                    any(recipes_)),
        "random.json");
    vary_design();
    fault = any(loaded.applicable_faults);
    property = any(loaded.applicable_properties);
    size_ = any<int>({20, 900, 4000, 12'000, 31'000});
    direction_ = any<std::string>({"forward", "forward", "backward"});
  }

  [[nodiscard]] LoadedScenario with_fault(int times_larger) const {
    const int size = size_ * times_larger;
    std::string setting = fmt::format("max={}", times_larger);
    if (fault == "clock-jump") setting = fmt::format("{}={}ms", direction_, size);
    if (fault == "clock-drift") setting = fmt::format("rate={}%", 5 * times_larger);
    if (fault == "node-crash") setting = fmt::format("downtime=0..{}ms", size);
    if (fault == "pause" || fault == "partition" || fault == "node-stall" ||
        fault == "message-delay" || fault == "clock-skew") {
      setting = fmt::format("up_to={}ms", size);
    }
    return loaded.with_fault(fault, {setting});
  }

  LoadedScenario loaded;
  std::string fault;
  std::string property;
  std::vector<std::string> settings;

 private:
  template <class Item>
  Item any(const std::vector<Item>& items) {
    return items[random_() % items.size()];
  }
  void maybe(const std::vector<std::string>& options) {
    if (random_() % 4 == 0) settings.push_back(any(options));
  }

  void vary_design() {
    const DeploymentKind kind = loaded.scenario.deployment.kind;
    settings.push_back("lock.recipe=" +
                       std::filesystem::path(loaded.scenario.groups[0].lock.file).stem().string());
    if (kind == DeploymentKind::independent) settings.emplace_back("deployment.nodes=3");
    if (kind == DeploymentKind::single)
      maybe({"deployment.kind=sentinel", "deployment.kind=cluster"});
    if (loaded.scenario.deployment.is_redis()) {
      maybe({"deployment.persistence=rdb", "deployment.persistence=aof-always"});
    }
    maybe({"clients.work=20s..40s", "clients.work=0"});
    maybe({"network.latency=0..5ms", "network.latency=10ms"});
    maybe({"clients.attempts=2", "clients.rounds=2", "clients.processes=1", "clients.resends=1",
           "clients.on_lost=abort", "clients.start=0..100ms"});
    maybe({"workload.kind=inventory", "workload.kind=cron"});
    loaded = loaded.with(settings);
  }

  std::mt19937_64 random_;
  std::vector<std::string> recipes_;
  int size_ = 0;
  std::string direction_;
};

}  // namespace

TEST_CASE("random scenarios: check and simulate agree, and a larger fault never mends a lock") {
  const std::uint64_t first = test::setting("LOCKSIM_RANDOM_FIRST", 0);
  const std::uint64_t count = test::setting("LOCKSIM_RANDOM_SCENARIOS", 300);
  const sim::Limits limits{.states = 6000};
  std::array<std::uint64_t, 3> verdicts{};
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    CAPTURE(seed);
    const ScenarioMaker maker(seed);
    const LoadedScenario small = maker.with_fault(1);
    const std::string what = fmt::format("{} {} {}", maker.property, fmt::join(maker.settings, " "),
                                         small.resolved->at("faults").dump());
    CAPTURE(what);
    CHECK_NOTHROW([&] {
      const Finding checked = check_property(small.scenario, maker.property, limits);
      ++verdicts.at(static_cast<std::size_t>(checked.verdict));
      if (checked.verdict == Verdict::violated) {
        CHECK(replay_schedule(small.scenario, maker.property, checked.evidence.schedule).verdict ==
              Verdict::violated);
        CHECK(check_property(maker.with_fault(2).scenario, maker.property, limits, false).verdict !=
              Verdict::holds);
      } else {
        WARN(checked.reason != InconclusiveReason::approximation);
        const Finding simulated = simulate_property(small.scenario, maker.property, 1, 100, {});
        CHECK(simulated.reason != InconclusiveReason::approximation);
        CHECK((checked.verdict != Verdict::holds || simulated.verdict != Verdict::violated));
      }
    }());
  }
  MESSAGE("holds ", verdicts[0], ", violated ", verdicts[1], ", inconclusive ", verdicts[2]);
  CHECK(verdicts[0] + verdicts[1] > count / 2);
}

}  // namespace locksim::analysis
