#include <doctest/doctest.h>

#include "tests/unit/explain/run.hpp"

namespace locksim::test {
namespace {

using enum RecordKind;
using reports::Evidence;
using reports::IntervalKind;
using reports::TraceInterval;

/// A overruns while paused. C asks in vain, and matters to nobody.
Evidence overrun_story() {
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

TraceInterval interval_of(const Evidence& story, const std::string& actor, IntervalKind kind) {
  for (const TraceInterval& interval : story.intervals) {
    if (interval.actor == actor && interval.kind == kind) return interval;
  }
  throw std::out_of_range("no such interval");
}

}  // namespace

TEST_CASE("steps speak in Redis terms") {
  const auto trace = overrun_story().trace;
  CHECK(trace[1].text == "sends SET lock A1 NX PX 10000 to redis");
  CHECK(trace[2].text == "runs A's SET NX: OK; key until 10.001");
  CHECK(trace[4].reply == Value::status("OK"));
  CHECK(trace.back().kind == violation);
}

TEST_CASE("the causal past has expiry and faults, but no bystander") {
  const Evidence story = overrun_story();
  for (std::size_t index = 0; index < story.trace.size(); ++index) {
    const auto& step = story.trace[index];
    CAPTURE(step.text);
    CHECK(step.causal == (step.actor != "C" && step.peer != "C"));
    for (const std::size_t cause : step.causes) CHECK(cause < index);
  }
}

TEST_CASE("intervals end at a step, at a known time or not at all") {
  const Evidence story = overrun_story();
  CHECK(interval_of(story, "redis", IntervalKind::key).end == 10'001);
  CHECK(story.trace[interval_of(story, "redis", IntervalKind::key).end_step.value()].kind ==
        expire);
  CHECK(interval_of(story, "A", IntervalKind::lease).end == 10'000);
  CHECK(interval_of(story, "A", IntervalKind::lease).end_step == std::nullopt);
  CHECK(interval_of(story, "A", IntervalKind::paused).end == 12'004);
  CHECK(interval_of(story, "A", IntervalKind::critical_section).end == std::nullopt);
}

TEST_CASE("a renewal extends a lease, unless it comes too late") {
  Run run;
  run.take("A");
  run.now = 5'000;
  run.add(renewed, "A", {.key = "lock", .until = 15'000});
  run.now = 16'000;
  run.add(renewed, "A", {.key = "lock", .until = 26'000});
  const Evidence story = run.tell("assertions", "A");
  std::vector<std::pair<Millis, Millis>> leases;
  for (const TraceInterval& interval : story.intervals) {
    if (interval.kind == IntervalKind::lease)
      leases.emplace_back(interval.start, interval.end.value());
  }
  CHECK(leases == std::vector<std::pair<Millis, Millis>>{{2, 15'000}, {16'000, 26'000}});
}

TEST_CASE("a story needs its violation") {
  CHECK_THROWS_AS(explain::tell_story({}, "assertions", {}), std::logic_error);
}

}  // namespace locksim::test
