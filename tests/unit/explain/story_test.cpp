#include <doctest/doctest.h>

#include "tests/unit/explain/run.hpp"

namespace locksim::test {
namespace {

using enum RecordKind;
using Json = nlohmann::ordered_json;

/// A overruns while paused. C asks in vain, and matters to nobody.
Json overrun_story() {
  Run run;
  run.take("A");
  run.add(attempt, "C", {.key = "lock"});
  run.call("C", "redis", {"SET", "lock", "C1", "NX"}, Value());
  run.add(pause, "A", {.fault = "pause", .amount = 12'000});
  run.now = 10'001;
  run.add(expire, "redis", {.wrote = true, .keys = no_keys});
  run.take("B");
  return run.tell("mutual-exclusion", "B", "A");
}

Json interval_of(const Json& story, const std::string& actor, const std::string& kind) {
  for (const Json& interval : story["intervals"]) {
    if (interval["actor"] == actor && interval["kind"] == kind) return interval;
  }
  return {};
}

}  // namespace

TEST_CASE("steps speak in Redis terms") {
  const Json trace = overrun_story()["trace"];
  CHECK(trace[1]["text"] == "sends SET lock A1 NX PX 10000 to redis");
  CHECK(trace[2]["text"] == "runs A's SET NX: OK; key until 10.001");
  CHECK(trace[4]["reply"] == Json{{"ok", "OK"}});
  CHECK(trace.back()["kind"] == "violation");
}

TEST_CASE("the causal past has expiry and faults, but no bystander") {
  const Json story = overrun_story();
  for (std::size_t index = 0; index < story["trace"].size(); ++index) {
    const Json& step = story["trace"][index];
    CAPTURE(step.dump());
    CHECK(step["causal"] == (step["actor"] != "C" && step.value("peer", "") != "C"));
    for (const Json& cause : step["causes"]) CHECK(cause < index);
  }
}

TEST_CASE("intervals end at a step, at a known time or not at all") {
  const Json story = overrun_story();
  CHECK(interval_of(story, "redis", "key")["end_ms"] == 10'001);
  CHECK(story["trace"][interval_of(story, "redis", "key")["end_step"].get<std::size_t>()]["kind"] ==
        "expire");
  CHECK(interval_of(story, "A", "lease")["end_ms"] == 10'000);
  CHECK(interval_of(story, "A", "lease")["end_step"].is_null());
  CHECK(interval_of(story, "A", "paused")["end_ms"] == 12'004);
  CHECK(interval_of(story, "A", "critical-section")["end_ms"].is_null());
}

TEST_CASE("a renewal extends a lease, unless it comes too late") {
  Run run;
  run.take("A");
  run.now = 5'000;
  run.add(renewed, "A", {.key = "lock", .until = 15'000});
  run.now = 16'000;
  run.add(renewed, "A", {.key = "lock", .until = 26'000});
  const Json story = run.tell("assertions", "A");
  std::vector<std::pair<Millis, Millis>> leases;
  for (const Json& interval : story["intervals"]) {
    if (interval["kind"] == "lease") leases.emplace_back(interval["start_ms"], interval["end_ms"]);
  }
  CHECK(leases == std::vector<std::pair<Millis, Millis>>{{2, 15'000}, {16'000, 26'000}});
}

TEST_CASE("a story needs its violation") {
  CHECK_THROWS_AS(tell_story({}, "assertions", {}), std::logic_error);
}

}  // namespace locksim::test
