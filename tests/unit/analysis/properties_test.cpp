#include "tests/unit/analysis/trial.hpp"

namespace locksim::analysis {
namespace {

Trial fenced_by(const std::string& token) {
  return {"fencing-order",
          {},
          R"(
    function Lock:acquire()
      local grant = Base.acquire(self)
      if grant then grant.token = )" +
              token + R"( end
      return grant
    end)"};
}

}  // namespace

TEST_CASE("fencing-order judges a token that is made from a time") {
  const Trial by_client = fenced_by("wall_clock()");
  CHECK(by_client.holds());
  CHECK(by_client.with({"faults.clock-skew.up_to=1h"}).is_violated());
  // The holder that stalls reads the later time.
  CHECK(by_client.with({"faults.pause.up_to=1m"}).is_violated());
  CHECK(fenced_by("0.5").is_violated());
  CHECK(fenced_by("redis.call('INCR', 'n') * 1e18").holds());
  CHECK_THROWS_AS(void(fenced_by("now()").check()), InputError);
}

TEST_CASE("fencing-order does not hold for a grant that has no token") {
  for (const char* token : {"nil", "choose(2) == 1 and redis.call('INCR', 'n') or nil"}) {
    const Finding finding = fenced_by(token).check();
    CHECK(finding.verdict == Verdict::inconclusive);
    CHECK(finding.detail.find("no fencing token") != std::string::npos);
  }
}

TEST_CASE("a nested acquisition's lease and token count") {
  const auto nested = [](const std::string& property, const std::string& grant) {
    return Trial{property, {"clients.depth=2", "clients.work=0..20s"}, R"(
      function Lock:acquire()
        if self.first then sleep("1s") return )" + grant + R"( end
        self.first = Base.acquire(self)
        if self.first then self.first.token = redis.call("INCR", "n") end
        return self.first
      end)"};
  };
  CHECK(nested("lease-exclusion", "true").holds());
  CHECK(nested("lease-exclusion", "self.first").holds());
  CHECK(nested("lease-exclusion", "{ lease = now() + self.ttl }").is_violated());
  CHECK(nested("fencing-order", "self.first").holds());
  CHECK(nested("fencing-order", "{ token = 0 }").is_violated());
}

TEST_CASE("fifo-order counts a client that no server has heard from as last") {
  const Trial barging{"fifo-order", {"clients.count=3", "clients.processes=1"}, R"(
    function Lock:acquire()
      if shared.handed then shared.handed = nil return true end
      if redis.call("SETNX", self.key, "1") == 1 then return true end
      wait("never")
    end
    function Lock:release() shared.handed = true end)"};
  CHECK(barging.is_violated());
}

TEST_CASE("a property that observed nothing has not held") {
  CHECK(
      Trial{"sound", {}, "", "function Job:run() if acquire() then work() end end"}.is_untested());
  CHECK(Trial{"assertions", {}, "function Lock:cleanup() assert(true) end"}
            .with({"clients.count=1"})
            .is_untested());
  CHECK(Trial{"mutual-exclusion", {}, "function Lock:acquire() end"}.is_untested());
  CHECK(Trial{"lease-exclusion",
              {},
              "function Lock:acquire() return { lease = now() } end "
              "function Lock:release() end"}
            .is_untested());
  CHECK(Trial{"availability", {}, "", "function Job:run() acquire() wait('never') end"}
            .is_untested());
}

TEST_CASE("a check that ran was a test, with or without a lock") {
  CHECK(Trial{"sound", {}, "", "function Job:run() check('sound', true, 'no') end"}.holds());
  CHECK(Trial{"sound", {}, "", R"(
    function Job:run() db.call("look") end
    local Db = database()
    function Db:look() check("sound", true, "no") end)"}
            .holds());
}

TEST_CASE("simulate does not call a run clean that it had to cut") {
  const Trial endless{"mutual-exclusion", {"clients.attempts=forever"}, R"(
    function Lock:acquire() return redis.call("SETNX", self.key, "1") == 1 end
    function Lock:release() end)"};
  const Finding finding = endless.simulate(1);
  CHECK(finding.reason == InconclusiveReason::cap);
  CHECK(finding.detail.find("had not ended") != std::string::npos);
}

TEST_CASE("simulate follows a request that outlives its client") {
  const Trial late{"sound", {"clients.count=1"}, "", R"(
    function Job:run() db.with { wait = false }.call("write") end
    local Db = database()
    function Db:write() check("sound", false, "it arrived") end)"};
  CHECK(late.simulate(1).verdict == Verdict::violated);
}

TEST_CASE("an infinite fencing token is not higher than another") {
  CHECK(Trial{"fencing-order",
              {},
              "function Lock:acquire() return Base.acquire(self) and { token = math.huge } end"}
            .is_violated());
}

TEST_CASE("fifo-order hears a waiter that polls from a background task") {
  CHECK(Trial{"fifo-order", {"clients.count=3", "clients.work=300ms"}, R"(
    function Lock:poll()
      for _ = 1, 3 do
        self.grant = Base.acquire(self)
        if self.grant then return end
        sleep(100, 200)
      end
    end
    function Lock:acquire() task.start("poll") task.join("poll") return self.grant end)"}
            .is_violated());
}

TEST_CASE("a client that has yet to ask for the lock is not waiting for it") {
  CHECK(Trial{"availability", {}, "", R"(
    function Job:run() sleep("5m") if acquire() then return release() end end)"}
            .holds());
}

}  // namespace locksim::analysis
