#include "tests/unit/redis/helpers.hpp"

namespace locksim::testing {
namespace {

using redis::Words;

struct HeldLock {
  HeldLock() { acquire("A", {"SET", "lock", "mine", "PX", "100"}); }

  void acquire(const std::string& who, const Words& words) {
    server.requester = {.attempt = who, .own = {who}};
    ask(server, words);
    server.requester = {};
  }

  Words claims(const std::string& key) {
    for (const Holding& held : server.redis->holdings(server.data)) {
      if (held.key == key) return held.claims;
    }
    return {};
  }

  ModelServer server{{.lock_keys = {"lock"}}};
};

TEST_CASE("deleting, overwriting or changing the expiry disturbs a grant") {
  for (const Words& words : std::vector<Words>{{"DEL", "lock"},
                                               {"SET", "lock", "x"},
                                               {"GETSET", "lock", "x"},
                                               {"GETDEL", "lock"},
                                               {"PEXPIRE", "lock", "5"},
                                               {"PEXPIRE", "lock", "0"},
                                               {"PERSIST", "lock"},
                                               {"GETEX", "lock", "EX", "1"},
                                               {"DELIFEQ", "lock", "mine"},
                                               {"FLUSHDB"}}) {
    HeldLock lock;
    ask(lock.server, words);
    CHECK_MESSAGE(lock.server.disturbances == Words{"A"}, words[0]);
  }
}

TEST_CASE_FIXTURE(HeldLock, "refused commands, expiry and eviction disturb nobody") {
  acquire("B", {"SET", "lock", "x", "NX"});
  ask(server, {"PEXPIRE", "lock", "5", "GT"});
  ask(server, {"DELEX", "lock", "IFEQ", "x"});
  CHECK(claims("lock") == Words{"A"});
  CHECK(server.writes == 1);
  const std::string timer = server.redis->holdings(server.data).at(0).timer;
  SUBCASE("expiry") { server.advance(101); }
  SUBCASE("eviction") { CHECK(server.redis->evict(server.data, timer, server)); }
  CHECK(server.data.is_nil());
  CHECK(server.writes == 2);
  CHECK(server.disturbances.empty());
  CHECK_FALSE(server.redis->evict(server.data, timer, server));
}

TEST_CASE_FIXTURE(HeldLock, "a claim goes with its value, into snapshots too") {
  ask(server, {"SET", "lock", "mine", "XX", "PX", "100"});
  server.data = server.redis->restore(server.redis->snapshot(server.data, server), server);
  CHECK(claims("lock") == Words{"A"});
  ask(server, {"SET", "lock", "other"});
  CHECK(claims("lock").empty());
}

TEST_CASE_FIXTURE(HeldLock, "any key that is given a token stores a grant") {
  const Words owners{server.fresh_token(), server.fresh_token()};
  acquire("A", {"INCR", "fence"});
  acquire("A", {"HINCRBY", "readers", owners[0], "1"});
  acquire("B", {"HSET", "readers", owners[1], "1"});
  acquire("C", {"HINCRBY", "readers", owners[0], "1"});
  CHECK(claims("fence").empty());
  CHECK(claims("readers") == Words{"A", "B", "C"});
  CHECK(server.disturbances.empty());
  ask(server, {"HDEL", "readers", owners[0]});
  CHECK(server.disturbances == Words{"A", "C"});
  CHECK(claims("readers") == Words{"B"});
}

}  // namespace
}  // namespace locksim::testing
