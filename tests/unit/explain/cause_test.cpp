#include <doctest/doctest.h>

#include "tests/unit/explain/run.hpp"

namespace locksim::test {

using doctest::Contains;
using enum RecordKind;

namespace {

doctest::String exclusion_cause(Run& run, const std::string& second = "B",
                                const std::string& first = "A") {
  return run.cause("mutual-exclusion", second, first).c_str();
}

doctest::String stuck_cause(Run& run, const std::string& client) {
  run.now += run.scenario.recover_within;
  run.add(quiet, "");
  return run.cause("availability", client).c_str();
}

void expire_at(Run& run, Millis at, const std::string& server = "redis") {
  run.now = at;
  run.add(expire, server, {.wrote = true, .keys = no_keys});
}

}  // namespace

TEST_CASE("an overrun is split into waiting, work and pause") {
  Run run;
  run.take("A");
  run.now = 4'002;
  run.add(pause, "A", {.fault = "pause", .amount = 6'001});
  expire_at(run, 10'001);
  run.take("B");
  CHECK(exclusion_cause(run) ==
        Contains("1 ms waiting for the grant, 4 s working and 6.001 s paused"));
}

TEST_CASE("the holder that lost its key may be the second to enter") {
  Run run;
  run.acquire("A");
  run.add(pause, "A", {.fault = "pause", .amount = 10'001});
  expire_at(run, 10'001);
  run.take("B");
  run.add(resume, "A");
  run.add(enter, "A");
  CHECK(exclusion_cause(run, "A", "B") == Contains("A's key expired at 10.001 s"));
}

TEST_CASE("a clock jump is blamed only on the server that judged the key") {
  for (const std::string jumper : {"redis", "C"}) {
    Run run;
    run.take("A");
    run.add(clock_jump, jumper, {.fault = "clock-jump", .amount = 7'000});
    expire_at(run, jumper == "redis" ? 3'001 : 10'001);
    run.take("B");
    CHECK(
        exclusion_cause(run) ==
        Contains(
            jumper == "redis"
                ? "redis's clock jumped 7 s forward, so A's key expired at 3.001 s, only 3 s after"
                : "In this run C's clock jumped"));
  }
}

TEST_CASE("a stale DEL is traced to the GET before it") {
  Run run;
  run.take("A");
  run.done("A");
  run.call("A", "redis", {"GET", "lock"}, Value::of_string("A1"));
  expire_at(run, 10'001);
  run.take("B");
  run.call("A", "redis", {"DEL", "lock"}, Value::of_number(1), no_keys);
  run.take("C");
  const auto cause = exclusion_cause(run, "C", "B");
  CHECK(cause == Contains("A's GET still saw its own key at 0.003 s"));
  CHECK(cause == Contains("A's DEL removed B's key at 10.004 s"));
}

TEST_CASE("a failover is told from two masters") {
  Run run({"master", "replica"});
  run.scenario.deployment.replicas = 1;
  const char* expected = "had not reached replica";
  SUBCASE("the write came first") {
    run.take("A", {"master"});
    run.add(crash, "master", {.fault = "node-crash"});
    run.add(promote, "replica", {.peer = "master"});
  }
  SUBCASE("the promotion came first") {
    run.add(manual_failover, "master", {.fault = "manual-failover"});
    run.add(promote, "replica", {.peer = "master"});
    run.take("A", {"master"});
    expected = "two masters";
  }
  run.take("B", {"replica"});
  CHECK(exclusion_cause(run) == Contains(expected));
}

TEST_CASE("what a replica holds does not hide the mechanism") {
  Run run({"master", "replica1", "replica2"});
  run.scenario.deployment.replicas = 2;
  run.take("A", {"master"});
  run.add(replicate, "replica2", {.peer = "master", .request = 2, .keys = lock_of("A", {})});
  run.add(crash, "master", {.fault = "node-crash"});
  const char* expected = "replica1 was promoted at 0.002 s without A's key";
  SUBCASE("the other replica is promoted") {
    run.add(promote, "replica1", {.peer = "master"});
    run.take("B", {"replica1"});
    run.add(replicate, "replica2", {.peer = "replica1", .keys = lock_of("B", {})});
  }
  SUBCASE("the key is overdue by the promoted replica's clock") {
    run.add(clock_jump, "replica2", {.fault = "clock-jump", .amount = 11'000});
    run.add(promote, "replica2", {.peer = "master", .keys = no_keys});
    run.take("B", {"replica2"});
    expected = "jumped 11 s forward, so A's key on replica2 expired";
  }
  const auto story = run.tell("mutual-exclusion", "B", "A");
  CHECK(doctest::String(story.cause.c_str()) == Contains(expected));
  CHECK(story.trace[7].text == "copies from master; stores A's key");
}

TEST_CASE("a split vote names the node in both majorities") {
  Run run({"r1", "r2", "r3"});
  run.scenario.deployment.nodes = 3;
  run.take("A", {"r1", "r2"});
  run.add(crash, "r2", {.fault = "node-crash"});
  run.now += 50;
  run.add(restart, "r2", {.text = "empty", .keys = no_keys});
  run.take("B", {"r2", "r3"});
  const auto cause = exclusion_cause(run);
  CHECK(cause == Contains("r2 crashed at 0.004 s and came back 50 ms later, empty"));
  CHECK(cause == Contains("r2 voted for both"));
}

TEST_CASE("a stuck key is traced to a missing TTL or to its renewals") {
  Run run;
  const char* expected = "no TTL";
  SUBCASE("a crash") {
    run.add(attempt, "A", {.key = "lock"});
    run.call("A", "redis", {"SETNX", "lock", "A1"}, Value::of_number(1), lock_of("A", {}));
    run.add(crash, "A", {.fault = "client-crash"});
  }
  SUBCASE("a dead thread") {
    run.take("A");
    run.add(thread_death, "A", {.fault = "thread-death"});
    run.call("A", "redis", {"PEXPIRE", "lock", "60000"}, Value::of_number(1), lock_of("A", 60'003),
             "renew");
    expected = "keeps renewing";
  }
  run.add(attempt, "B", {.key = "lock"});
  CHECK(stuck_cause(run, "B") == Contains(expected));
}

TEST_CASE("a deadlock lists who waits for whom") {
  Run run;
  run.acquire("A", {"redis"}, "x");
  run.add(attempt, "B", {.key = "y"});
  run.call("B", "redis", {"SETNX", "y", "B1"}, Value::of_number(1),
           {{lock_of("A", {}, "x")[0], lock_of("B", {}, "y")[0]}});
  run.add(granted, "B", {.key = "y"});
  run.add(attempt, "A", {.key = "y"});
  run.add(attempt, "B", {.key = "x"});
  const auto cause = stuck_cause(run, "B");
  CHECK(cause == Contains("A waits for y, which B holds"));
  CHECK(cause == Contains("B waits for x, which A holds"));
}

TEST_CASE("a waiter that sleeps beside a free lock missed its wake-up") {
  Run run;
  run.take("A");
  run.add(attempt, "B", {.key = "lock"});
  run.call("B", "redis", {"SETNX", "lock", "B1"}, Value::of_number(0));
  run.done("A");
  run.call("A", "redis", {"DEL", "lock"}, Value::of_number(1), no_keys);
  CHECK(stuck_cause(run, "B") == Contains("missed wake-up: the lock has been free since 0.005 s"));
}

TEST_CASE("a late commit is not the lock's fault") {
  Run run({"redis", "db"});
  run.scenario.has_database = true;
  run.take("A");
  run.call("A", "db", {"READ"}, Value::of_number(1));
  run.done("A");
  run.call("A", "redis", {"DEL", "lock"}, Value::of_number(1), no_keys);
  run.take("B");
  run.call("B", "db", {"READ"}, Value::of_number(1));
  run.call("A", "db", {"COMMIT"}, Value::status("OK"));
  const auto story = run.tell("no-oversell", "db", "", "2 sold from a stock of 1");
  CHECK(story.headline == "2 sold from a stock of 1.");
  const doctest::String cause = story.cause.c_str();
  CHECK(cause == Contains("The holders took turns"));
  CHECK(cause == Contains("A's COMMIT, sent after it left"));
}

}  // namespace locksim::test
