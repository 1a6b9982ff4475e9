#include <fmt/format.h>

#include "analysis/crowd_proof.hpp"
#include "tests/unit/analysis/trial.hpp"

namespace locksim::analysis {
namespace {

const std::string exclusion = "mutual-exclusion";

Trial for_any(std::string property, std::vector<std::string> settings, std::string recipe = "") {
  return Trial{std::move(property), std::move(settings), std::move(recipe)}.with(
      {"clients.count=any"});
}

bool is_proved(const Trial& trial) {
  const LoadedScenario loaded = trial.load();
  CrowdProof proof(loaded.scenario, trial.property);
  proof.advance({.states = 20'000});
  return proof.status() == CrowdProof::Status::proved;
}

/// A lock that is taken from its holder when a server script's `condition` is true.
std::string stolen_when(const std::string& condition) {
  return fmt::format(R"(
    function Lock:acquire()
      self.token = unique()
      return redis.eval([[
        if redis.call("EXISTS", KEYS[1]) == 1 and not ({}) then return 0 end
        return redis.call("SET", KEYS[1], ARGV[1], "PX", 10000) and 1]], {{ self.key }}, {{ self.token }}) == 1
    end)",
                     condition);
}

}  // namespace

TEST_CASE("a lock that takes many clients to break is not proved, and breaks with just so many") {
  for (const char* count :
       {R"(redis.call("INCR", "refused"))", R"(redis.call("HINCRBY", "stats", "refused", 1))",
        R"(redis.call("RPUSH", "refused", ARGV[1]))",
        R"(redis.call("SADD", "refused", ARGV[1]) * redis.call("SCARD", "refused"))"}) {
    for (const int refusals : {1, 4}) {
      CAPTURE(count);
      const Trial trial =
          for_any(exclusion, {}, stolen_when(fmt::format("{} > {}", count, refusals)));
      CHECK(!is_proved(trial));
      const Finding finding = trial.check();
      CHECK(finding.verdict == Verdict::violated);
      CHECK(finding.clients == refusals + 2);
      CHECK(trial.with({fmt::format("clients.count={}", refusals + 1)}).holds());
    }
  }
}

TEST_CASE("what the crowd keeps to itself cannot be counted") {
  const std::string marks =
      R"(redis.call("SET", "seen:" .. ARGV[1], 1) and #redis.call("KEYS", "seen:*") > 1)";
  CHECK(!is_proved(for_any(exclusion, {}, stolen_when(marks))));
  const std::string listens = stolen_when(R"(redis.call("PUBLISH", "news", "hello") > 2)") + R"(
    Lock.take = Lock.acquire
    function Lock:acquire()
      redis.subscribe("news")
      return self:take()
    end)";
  CHECK(!is_proved(for_any(exclusion, {}, listens)));
  CHECK(for_any(exclusion, {}, listens).check().clients == 3);
}

TEST_CASE("a lock that takes many retries to break is not proved") {
  const std::string in_argument = R"(
    function Lock:acquire() return self:try(0) end
    function Lock:try(tries)
      if tries == 30 then redis.call("DEL", self.key) end
      if Base.acquire(self) then return true end
      return self:later(tries + 1)
    end
    function Lock:later(tries)
      sleep(10)
      return self:try(tries)
    end)";
  const std::string in_field = R"(
    function Lock:acquire()
      self.tries = (self.tries or 0) + 1
      if self.tries == 30 then redis.call("DEL", self.key) end
      return Base.acquire(self)
    end)";
  for (const std::string& recipe : {in_argument, in_field}) {
    const Trial trial =
        for_any(exclusion, {"clients.attempts=30", "clients.retry_delay=10ms"}, recipe);
    CHECK(!is_proved(trial));
    CHECK(trial.is_violated());
  }
  CHECK(is_proved(for_any(exclusion, {"clients.attempts=3"}, in_field)));
}

TEST_CASE("a proof for any number of clients has the threshold of the exact search") {
  const Trial paused = for_any(exclusion, {"clients.attempts=forever"});
  paused.check_threshold("faults.pause.up_to=", 8950);
  CHECK(paused.with({"faults.pause.up_to=8950ms"}).check().clients == reports::any_number);
  CHECK(paused.with({"faults.pause.up_to=8950ms", "clients.count=600"}).check().clients ==
        reports::any_number);
}

TEST_CASE("an abandoned request stays dangerous once its sender has moved on") {
  const std::string frees_after_failure = R"(
    function Lock:acquire()
      local answered, grant = pcall(Base.acquire, self)
      if answered then return grant end
      redis.call("DEL", self.key)
    end)";
  for (const std::string& property : {exclusion, std::string("owner-release")}) {
    CHECK(is_proved(for_any(property, {"clients.attempts=forever"}, frees_after_failure)));
    CHECK(!is_proved(for_any(property, {"clients.attempts=forever", "faults.partition.up_to=5s"},
                             frees_after_failure)));
    CHECK(is_proved(for_any(property, {"clients.attempts=forever", "faults.partition.up_to=5s"})));
  }
}

TEST_CASE("a request that nobody waits for still breaks owner-release") {
  const std::string forgets_release = R"(
    function Lock:release()
      if redis.call("INCR", "releases") < 3 then return Base.release(self) end
      redis.with { wait = false }.call("DEL", self.key)
    end)";
  CHECK(!is_proved(for_any("owner-release", {"clients.work=0..20s"}, forgets_release)));
}

TEST_CASE("a counter that is reset has not only risen") {
  const std::string resets = R"(
    function Lock:acquire() return redis.call("INCR", self.key) > 0 end
    function Lock:release()
      redis.eval([[local count = tonumber(redis.call("GET", KEYS[1]))
        if count >= 3 then redis.call("DECRBY", KEYS[1], count) redis.call("INCR", KEYS[1]) end]], { self.key }, {})
    end)";
  CHECK(!is_proved(for_any("owner-release", {}, resets)));
}

TEST_CASE("a late grant that stores nothing is not overlooked") {
  const std::string trusts = R"(
    function Lock:acquire()
      self.uses = (self.uses or 0) + 1
      return self.uses == 8 or Base.acquire(self)
    end)";
  CHECK(!is_proved(for_any("owner-release", {"clients.rounds=8"}, trusts)));
}

TEST_CASE("the crowd's stored times are not rounded to whole milliseconds") {
  const std::string stamped = R"(
    function Lock:acquire()
      local stamp = redis.call("GETSET", "stamp", wall_clock() + 0.5)
      if stamp and tonumber(stamp) == wall_clock() - 100.5 then redis.call("DEL", self.key) end
      return Base.acquire(self)
    end)";
  CHECK(!is_proved(for_any(exclusion, {}, stamped)));
}

TEST_CASE("a newcomer hears what it publishes") {
  const std::string echoes = R"(
    function Lock:acquire()
      redis.subscribe("wanted")
      redis.call("PUBLISH", "wanted", "yes")
      return not receive(200) and Base.acquire(self)
    end)";
  CHECK(!is_proved(for_any("availability", {}, echoes)));
}

TEST_CASE("the crowd deletes a key only where a client has been seen to") {
  const std::string plain_del = "function Lock:release() redis.call('DEL', self.key) end";
  const std::string constant = plain_del + R"(
    function Lock:acquire() return redis.call("SET", self.key, 1, "NX", "PX", self.ttl) and true end)";
  for (const std::string& recipe : {plain_del, constant}) {
    for (const std::string& property : {exclusion, std::string("owner-release")}) {
      CHECK(is_proved(for_any(property, {"faults.pause.up_to=1s"}, recipe)));
      CHECK(!is_proved(for_any(property, {"faults.pause.up_to=10s"}, recipe)));
    }
  }
}

TEST_CASE("a client meets a token again that it has read") {
  const std::string takes_if_unchanged = R"(
    function Lock:acquire()
      local holder = redis.call("GET", self.key)
      if holder and redis.call("GET", self.key) == holder then redis.call("DEL", self.key) end
      return Base.acquire(self)
    end)";
  CHECK(!is_proved(for_any(exclusion, {}, takes_if_unchanged)));
}

TEST_CASE("a lock guards the database for any number of clients") {
  const Trial sale = for_any("no-oversell", {"workload.kind=inventory"});
  CHECK(is_proved(sale));
  CHECK(!is_proved(sale.with({"faults.pause.up_to=10s"})));
  CHECK(is_proved(sale.with({"faults.pause.up_to=10s", "workload.guard=version"})));
}

TEST_CASE("availability is proved only if every client is gone in time") {
  const Trial crashing = for_any("availability", {"faults.client-crash.max=1"});
  CHECK(is_proved(crashing));
  CHECK(!is_proved(crashing.with({"recover_within=9s"})));
  const Finding waiting = crashing.with({"clients.attempts=forever"}).check();
  CHECK(waiting.reason == InconclusiveReason::no_proof);
  CHECK(waiting.clients >= 2);
}

TEST_CASE("a restart breaks Redlock with a third client, whatever other faults are listed") {
  const Finding finding =
      Trial{exclusion,
            {"clients.count=null", "lock.recipe=redlock", "lock.ttl=30s", "clients.work=0..5s",
             "faults.pause.up_to=10s", "faults.node-crash.downtime=1s..10s"}}
          .check();
  CHECK(finding.verdict == Verdict::violated);
  CHECK(finding.clients == 3);
}

TEST_CASE("the crowd has a switch") {
  const LoadedScenario loaded = for_any(exclusion, {}).load();
  CrowdProof proof(loaded.scenario, exclusion, {Reductions::all().without(Reduction::crowd)});
  proof.advance({});
  CHECK(proof.status() == CrowdProof::Status::failed);
}

}  // namespace locksim::analysis
