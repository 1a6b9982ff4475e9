#include "tests/unit/analysis/trial.hpp"

namespace locksim::analysis {

TEST_CASE("drift reaches a lease that comes from PTTL") {
  const std::vector<std::string> drifting{"clients.work=0..20s", "network.latency=1ms",
                                          "faults.clock-drift.rate=1%"};
  const auto lease_less = [&](int margin, const std::string& on) {
    return Trial{"lease-exclusion", drifting,
                 R"(
      function Lock:acquire()
        local token, asked = unique(), now()
        local left = redis.eval([[if redis.call("SET", KEYS[1], ARGV[1], "NX", "PX", ARGV[2]) then
          return redis.call("PTTL", KEYS[1]) end]], { self.key }, { token, self.ttl })
        self.token = token
        return left and { lease = asked + left - )" +
                     std::to_string(margin) + "} end"}
        .with({"faults.clock-drift.on=" + on});
  };
  CHECK(lease_less(97, "servers").is_violated());
  CHECK(lease_less(98, "servers").holds());
  CHECK(lease_less(90, "clients").is_violated());
  CHECK(lease_less(98, "clients").holds());

  const Trial asked_later{"lease-exclusion", drifting, R"(
    function Lock:acquire()
      if not Base.acquire(self) then return end
      local asked = now()
      return { lease = asked + redis.call("PTTL", self.key) }
    end)"};
  CHECK(asked_later.with({"faults.clock-drift.on=servers"}).is_violated());
  CHECK(asked_later.with({"faults.clock-drift.on=clients"}).is_violated());
}

TEST_CASE("drift reaches an elapsed time that a client sends, and a sleep until a deadline") {
  const std::vector<std::string> alone{"clients.count=1", "clients.work=10s"};
  const std::vector<std::string> drift{"faults.clock-drift.rate=10%",
                                       "faults.clock-drift.on=clients"};
  const Trial sent{"sound", alone, "", R"(
    function Job:run()
      local began = now()
      work()
      local long = redis.eval("return tonumber(ARGV[1]) > 10500", {}, { now() - began })
      check("sound", not long, "the work seemed long")
    end)"};
  CHECK(sent.holds());
  CHECK(sent.with(drift).is_violated());

  const Trial slept{"sound", {"clients.count=1", "clients.work=8s", "network.latency=1ms"}, "", R"(
    function Job:run()
      local deadline = now() + 9500
      redis.call("SET", "k", "v", "PX", 10000)
      work()
      sleep(deadline - now())
      check("sound", redis.call("EXISTS", "k") == 1, "it overslept")
    end)"};
  CHECK(slept.holds());
  CHECK(slept.with(drift).is_violated());
}

TEST_CASE("a jump moves a start by the wall clock, either way and whatever its range") {
  const Trial cron{
      "runs-once", {"workload.kind=cron", "network.latency=1ms"}, "function Lock:release() end"};
  for (const char* direction : {"forward", "backward"}) {
    const std::string setting = "faults.clock-jump." + std::string(direction) + "=";
    cron.with({"faults.clock-jump.on=clients"}).check_threshold(setting, 9999);
    cron.with({"faults.clock-jump.on=clients", "clients.start=10m..601s"})
        .check_threshold(setting, 8999);
  }
}

TEST_CASE("a jump strikes clients by default, and moves a lease that goes by their clock") {
  const Trial trial{"lease-exclusion", {"clients.work=0..20s"}, R"(
    function Lock:acquire()
      local asked = wall_clock()
      return Base.acquire(self) and { lease = asked + self.ttl - 500 }
    end)"};
  trial.check_threshold("faults.clock-jump.backward=", 502);
}

TEST_CASE("monotonic readings of two processes cannot be compared") {
  const auto stores = [](const std::string& key) {
    return Trial{"sound", {}, "", R"(
      function Job:run()
        local key = )" + key + R"(
        redis.call("SETNX", key, now())
        check("sound", tonumber(redis.call("GET", key)) <= now(), "a reading from the future")
      end)"};
  };
  CHECK(stores("client_id()").holds());
  CHECK(stores("'shared'").with({"clients.processes=1"}).holds());
  CHECK_THROWS_WITH_AS(void(stores("'shared'").check()), doctest::Contains("an origin of its own"),
                       InputError);
  CHECK(stores("'shared'").simulate(100).verdict == Verdict::violated);
}

TEST_CASE("a key may last for a week, or for centuries") {
  for (const std::string expiry :
       {"'EX', 604800", "'EX', 1e10", "'PX', '9000000000000000'", "'EXAT', 4102444800"}) {
    CAPTURE(expiry);
    const Trial trial{"mutual-exclusion",
                      {},
                      R"(
      function Lock:acquire()
        redis.call("SET", "audit", "seen", )" +
                          expiry + R"()
        if redis.call("PTTL", "audit") > 86400000 then return Base.acquire(self) end
        return true
      end)"};
    trial.check_threshold("faults.pause.up_to=", 8950);
  }
}

TEST_CASE("a waiter may poll through a lease of an hour") {
  const Trial trial{
      "mutual-exclusion",
      {"lock.ttl=1h", "clients.work=2h", "clients.start=0..1s", "clients.attempts=forever"}};
  CHECK(trial.is_violated());
  CHECK(trial.simulate(1).verdict == Verdict::violated);
}

TEST_CASE("drift reaches a lease that comes from PEXPIRETIME") {
  const Trial dated{"lease-exclusion", {"clients.work=0..20s"}, R"(
    function Lock:acquire()
      return Base.acquire(self) and { lease = redis.call("PEXPIRETIME", self.key) - 500 }
    end)"};
  for (const std::string on : {"clients", "servers"}) {
    CHECK(dated.with({"faults.clock-drift.on=" + on, "faults.clock-drift.rate=4%"}).holds());
    CHECK(dated.with({"faults.clock-drift.on=" + on, "faults.clock-drift.rate=6%"}).is_violated());
  }
}

TEST_CASE("drift reaches a duration wherever it is worked out or used") {
  const auto seems_long = [](const std::string& measure, const std::string& on) {
    const Trial trial{
        "sound",
        {"clients.count=1", "clients.work=10s"},
        "",
        "function Job:run() " + measure + " check('sound', not long, 'it seemed long') end"};
    CHECK(trial.holds());
    CHECK(trial.with({"faults.clock-drift.rate=10%", "faults.clock-drift.on=" + on}).is_violated());
  };
  seems_long(R"lua(
    local time = "local t = redis.call('TIME') local now = t[1] * 1000 + math.floor(t[2] / 1000) "
    redis.eval(time .. "redis.call('SET', 'since', now)", {}, {})
    work()
    local long = redis.eval(time .. "return now - redis.call('GET', 'since')", {}, {}) > 10500)lua",
             "servers");
  seems_long(R"(
    redis.call("SET", "since", now())
    work()
    local long = redis.eval("return ARGV[1] - redis.call('GET', 'since') > 10500", {}, { now() }))",
             "clients");
  seems_long(R"(
    local deadline = now() + 11000
    redis.call("SET", "k", "v", "PX", 11500)
    work()
    work(deadline - now())
    local long = redis.call("EXISTS", "k") == 0)",
             "clients");
}

TEST_CASE("a distant expiry reads back as it was set") {
  const Trial distant{"sound", {"clients.start=0..1h"}, "", R"(
    function Job:run()
      redis.call("SET", "fixed", 1, "NX", "PXAT", 4102444800000)
      check("sound", redis.call("PEXPIRETIME", "fixed") == 4102444800000, "the date moved")
      check("sound", redis.call("PEXPIREAT", "fixed", 4102444800000, "GT") == 0, "it is later")
      local own = "week:" .. unique()
      redis.call("SET", own, 1, "EX", 604800)
      check("sound", redis.call("TTL", own) > 604740, "a minute is gone")
    end)"};
  CHECK(distant.holds());
}

}  // namespace locksim::analysis
