#include "tests/unit/analysis/trial.hpp"

// Faults that strike between two things that a program does in the same millisecond.

namespace locksim::analysis {

TEST_CASE("a pause falls between a reply and the Lua that follows it") {
  const Trial after_reply{"sound", {"network.latency=1ms"}, "", R"(
    function Job:run()
      if not acquire() then return end
      local turn, left = unpack(redis.eval([[
        if redis.call("GET", KEYS[1]) ~= ARGV[1] then return { 0, 0 } end
        return { redis.call("INCR", "turn"), redis.call("PTTL", KEYS[1]) }]], { self.key }, { self.lock.token }))
      if left < 2000 then return end
      check("sound", turn > (ledger.turn or 0), "an old holder wrote last")
      ledger.turn = turn
    end)"};
  CHECK(after_reply.holds());
  CHECK(after_reply.with({"faults.pause.up_to=1m"}).is_violated());

  const Trial after_work{"sound", {"network.latency=1ms", "clients.work=1s"}, "", R"(
    function Job:run()
      if not acquire() then return end
      ledger.owner = client_id()
      work()
      check("sound", ledger.owner == client_id(), "another client came in")
    end)"};
  after_work.check_threshold("faults.pause.up_to=", 8999);
}

TEST_CASE("a pause falls before clear_inbox and before receive") {
  const std::vector<std::string> pair{
      "network.latency=1ms", "recover_within=1m", "lock.ttl=10m",
      R"(clients=[{"count": 1, "start": "0", "work": "5s"}, {"count": 1, "start": "1s", "work": "0"}])"};
  const std::string publishes =
      R"(function Lock:release() Base.release(self) redis.call("PUBLISH", "ch", "free") end )";
  const Trial cleared{"availability", pair, publishes + R"(
    function Lock:acquire()
      redis.subscribe("ch")
      local grant = Base.acquire(self)
      if grant then return grant end
      clear_inbox()
      receive()
      return Base.acquire(self)
    end)"};
  CHECK(cleared.holds());
  CHECK(cleared.with({"faults.pause.up_to=10s", "faults.pause.on=B"}).is_violated());

  const Trial in_time{"assertions", pair, publishes + R"(
    function Lock:acquire()
      redis.subscribe("ch")
      local grant = Base.acquire(self)
      if grant then return grant end
      local before = redis.call("EXISTS", self.key)
      assert(not receive("1s") or before == 0, "the release came within a second")
    end)"};
  CHECK(in_time.holds());
  CHECK(in_time.with({"faults.pause.up_to=10s", "faults.pause.on=B"}).is_violated());
}

TEST_CASE("a pause falls at the very end of its phase") {
  const Trial trial{"sound",
                    {"clients.count=1", "network.latency=1ms", "faults.pause.during=release"},
                    "function Lock:release() sleep(5) end",
                    R"(
    function Job:run()
      if not acquire() then return end
      task.after(2, "tick")
      release()
      local released = now()
      if self.ticked then check("sound", released - self.ticked < 100, "the release was slow") end
    end
    function Job:tick() self.ticked = now() end)"};
  trial.check_threshold("faults.pause.up_to=", 96);
}

TEST_CASE("a crash, a death and a jump fall between two acts") {
  const Trial halves{"sound", {}, "", R"(
    function Job:run()
      if not acquire() then return end
      check("sound", not ledger.torn, "half of a change was made")
      ledger.torn = true
      now()
      ledger.torn = nil
    end)"};
  CHECK(halves.holds());
  CHECK(halves.with({"faults.client-crash.max=1"}).is_violated());
  CHECK(halves.with({"faults.thread-death.max=1"}).is_violated());

  const Trial stopwatch{"sound", {"clients.count=1"}, "", R"(
    function Job:run() check("sound", wall_clock() <= wall_clock(), "time ran backward") end)"};
  CHECK(stopwatch.holds());
  CHECK(stopwatch.with({"faults.clock-jump.backward=1s"}).is_violated());
}

TEST_CASE("a demotion drops a reply that is on its way") {
  const Trial trial{"sound",
                    {"clients.count=1", "deployment.kind=cluster", "network.latency=5ms",
                     "deployment.replication_lag=0"},
                    "",
                    R"(
    function Job:run()
      local answered = pcall(redis.pipeline, { "SET", "k", "v" })
      check("sound", answered or redis.pcall("GET", "k") ~= "v", "it ran, and its reply was lost")
    end)"};
  CHECK(trial.holds());
  CHECK(trial.with({"faults.manual-failover.max=1"}).is_violated());
}

TEST_CASE("a background task can be paused or killed in a phase in which it does nothing") {
  const Trial renewed{"mutual-exclusion", {"clients.work=12s"}, R"(
    function Lock:renew() redis.call("PEXPIRE", self.key, self.ttl) end
    function Lock:watch() sleep(5000) self:renew() sleep(5000) self:renew() end
    function Lock:acquire()
      local grant = Base.acquire(self)
      if grant then task.start("watch") end
      return grant
    end)"};
  const std::vector<std::string> paused{"faults.pause.task=background",
                                        "faults.pause.during=acquire"};
  // The first renewal comes after the pause, 5 s of sleep and two journeys of 50 ms.
  renewed.with(paused).check_threshold("faults.pause.up_to=", 4899);
  CHECK(renewed.with({"faults.thread-death.task=background", "faults.thread-death.during=acquire"})
            .is_violated());
}

TEST_CASE("a watchdog that outlives its client does not cut a random run") {
  const Trial orphan{"mutual-exclusion", {"faults.thread-death.max=1"}, R"(
    function Lock:watch() sleep(1000) redis.call("PING") return self:watch() end
    function Lock:acquire() task.start("watch") return Base.acquire(self) end)"};
  CHECK(orphan.simulate(50).reason == InconclusiveReason::only_simulated);
}

}  // namespace locksim::analysis
