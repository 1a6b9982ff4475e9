#include <doctest/doctest.h>
#include <fmt/format.h>

#include "analysis/verify.hpp"
#include "models/errors.hpp"
#include "models/loader/load.hpp"

namespace locksim::analysis {
namespace {

Finding finding_of(const std::string& property, std::vector<std::string> settings,
                   const std::string& lua = "") {
  if (!lua.empty()) settings.emplace_back("lock.recipe=own.lua");
  const LoadedScenario loaded = load_scenario_text(
      R"({"lock": {"recipe": "set-nx-px"}, "clients": {"count": 2, "work": "0..5s"}})", "test.json",
      {settings, {property}},
      {{"own.lua", "local Lock = recipe { extends = 'set-nx-px' }\n" + lua + "\nreturn Lock"}});
  return check_property(loaded.scenario, property, {});
}

/// Mutual exclusion holds with `setting` at `safe` ms, and not at 1 ms more.
void check_threshold(std::vector<std::string> settings, const std::string& setting, Millis safe) {
  CAPTURE(setting);
  settings.push_back(fmt::format("{}{}ms", setting, safe));
  CHECK(finding_of("mutual-exclusion", settings).verdict == Verdict::holds);
  settings.back() = fmt::format("{}{}ms", setting, safe + 1);
  CHECK(finding_of("mutual-exclusion", settings).verdict == Verdict::violated);
}

}  // namespace

TEST_CASE("thresholds at real time scales are those that arithmetic gives") {
  const std::vector<std::string> base{"lock.ttl=17s", "network.latency=3ms..70ms"};
  const auto with = [&](std::vector<std::string> more) {
    more.insert(more.begin(), base.begin(), base.end());
    return more;
  };
  // The slowest grant and the work must end before the expiry and the fastest next grant.
  const Millis slack = 17'000 + 3 - 70 - 5000 - 1;
  check_threshold(base, "clients.work=0..", slack + 5000);
  check_threshold(base, "faults.pause.up_to=", slack);
  check_threshold(with({"faults.pause.max=2"}), "faults.pause.up_to=", slack / 2);
  check_threshold(base, "faults.clock-jump.forward=", slack);
  check_threshold(with({"clients.timeout=1m"}), "faults.message-delay.up_to=", slack);
  check_threshold(with({"clients.timeout=1m"}), "faults.partition.up_to=", slack);
  check_threshold(
      with({"lock.recipe=get-then-del", "clients.count=3", "faults.pause.during=release"}),
      "faults.pause.up_to=", 17'000 - 4 * 70 - 5000 - 1);
  check_threshold(with({"lock.recipe=watchdog", "lock.renew_every=4s", "clients.work=0..40s"}),
                  "faults.pause.up_to=", 17'000 - 2 * 70 - 4000 - 1);
  // The winner's third key may be set a whole latency after its first.
  check_threshold(with({"lock.recipe=redlock", "deployment.nodes=3"}),
                  "faults.pause.up_to=", 17'000 + 2 * 3 - 2 * 70 - 5000 - 1);
}

TEST_CASE("a seed gives the same run whichever runs came before it") {
  const LoadedScenario loaded = load_scenario_text(
      R"({"lock": {"recipe": "redlock"}, "deployment": {"nodes": 3}, "clients": {"count": 3, "work": "0..5s"},
          "faults": {"node-crash": {"downtime": "0..1s"}}})",
      "test.json");
  for (std::uint64_t first = 0; first < 40'000; first += 10'000) {
    const Finding late = simulate_property(loaded.scenario, "mutual-exclusion", first, 10'000, {});
    REQUIRE(late.verdict == Verdict::violated);
    CHECK(simulate_property(loaded.scenario, "mutual-exclusion", late.seed, 1, {}).evidence ==
          late.evidence);
  }
}

TEST_CASE("a lock that nobody can take proves nothing") {
  const Finding finding = finding_of("mutual-exclusion", {}, "function Lock:acquire() end");
  CHECK(finding.reason == InconclusiveReason::nothing_tested);
}

TEST_CASE("a WAIT does not outlive its connection") {
  const std::string lua = R"(
    function Lock:acquire()
      self.token = unique()
      redis.call("SET", self.token, 1)
      redis.with { same_server = true }.call("WAIT", 0, 0)
      assert(redis.with { same_server = true }.call("GET", self.token), "the write is gone")
      return true
    end)";
  CHECK(finding_of(
            "assertions",
            {"deployment.kind=sentinel", "clients.count=1", "faults.node-crash.downtime=0..1s"},
            lua)
            .verdict == Verdict::holds);
}

TEST_CASE("a transaction does not outlive its connection") {
  CHECK(
      finding_of("owner-release", {"lock.recipe=watch-multi", "faults.node-crash.downtime=0..20ms"})
          .verdict == Verdict::holds);
}

TEST_CASE("a search ends although drift makes its zones creep") {
  CHECK(finding_of("lease-exclusion", {"lock.recipe=watchdog", "clients.work=0..60s",
                                       "faults.pause.up_to=60s", "faults.clock-drift.rate=1%"})
            .verdict == Verdict::violated);
}

TEST_CASE("a command refused inside MULTI spoils the transaction") {
  const std::string lua = R"(
    function Lock:acquire()
      redis.call("MULTI")
      pcall(redis.call, "SET", "a", 1)
      pcall(redis.call, "SET", "b", 1)
      pcall(redis.call, "EXEC")
      assert(redis.call("EXISTS", "a", "b") ~= 1, "half of it ran")
      return true
    end)";
  CHECK(finding_of("assertions", {"clients.count=1", "faults.error-reply.max=1"}, lua).verdict ==
        Verdict::holds);
}

TEST_CASE("owner-release sees a grant that is a member of a set") {
  const std::string lua = R"(
    function Lock:acquire() return redis.call("SADD", self.key, unique()) == 1 end
    function Lock:release() redis.call("DEL", self.key) end)";
  CHECK(finding_of("owner-release", {}, lua).verdict == Verdict::violated);
}

TEST_CASE("strings are ordered as in Lua, unless they hold tokens or times") {
  const auto asserting = [](const std::string& condition) {
    return finding_of("assertions", {},
                      "function Lock:acquire() assert(" + condition + ") return true end");
  };
  CHECK(asserting(R"("a" < "b" .. "c" and "b">="b" and not ("b" <= "a") and 1 < 1 + 1)").verdict ==
        Verdict::holds);
  CHECK(asserting(R"(#"<\"<" + #[=[>]]>]=] --[[ < ]] == 7)").verdict == Verdict::holds);
  CHECK(asserting(R"("b" < "a")").verdict == Verdict::violated);
  CHECK_THROWS_AS(asserting(R"(1 < "2")"), InputError);
  CHECK_THROWS_AS(asserting("tostring(wall_clock()) < '2'"), NeedsPlainTime);
  CHECK_THROWS_AS(asserting("redis.eval('return ARGV[1] > ARGV[2]', {}, { 5, wall_clock() })"),
                  NeedsPlainTime);
  CHECK_THROWS_AS(asserting("redis.eval('return ARGV[1] > ARGV[2]', {}, { unique(), unique() })"),
                  InputError);
}

}  // namespace locksim::analysis
