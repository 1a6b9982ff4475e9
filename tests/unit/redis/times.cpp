#include "tests/unit/redis/helpers.hpp"

namespace locksim::testing {
namespace {

struct SymbolicClock {
  SymbolicClock() { server.time = start; }
  Sum move_to(double millis) { return server.time = server.instant(millis); }
  static std::string wall(const Sum& time) { return to_text(time + wall_epoch); }

  ModelServer server;
  Sum start = server.instant(1234);
};

TEST_CASE_FIXTURE(SymbolicClock, "a plain lock asks nothing about time, clocks or connections") {
  ask(server, {"SET", "lock", "a", "NX", "PX", "100"});
  const Sum later = move_to(5000);
  CHECK(ask(server, {"GET", "lock"}).text == "a");
  CHECK(ask(server, {"PTTL", "lock"}).number == start + 100 - later);
  CHECK(ask(server, {"PEXPIRE", "lock", "100"}).number == 1);
  CHECK(server.questions == 0);
  CHECK_FALSE(has_time(encode(server.data)));
}

TEST_CASE_FIXTURE(SymbolicClock, "extending by PTTL plus a constant keeps to one instant") {
  ask(server, {"SET", "lock", "a", "PX", "100"});
  move_to(1300);
  ask(server,
      {"EVAL", "return redis.call('pexpire', KEYS[1], redis.call('pttl', KEYS[1]) + ARGV[1])", "1",
       "lock", "50"});
  CHECK(server.due(server.redis->holdings(server.data).at(0).timer) == start + 150);
}

TEST_CASE_FIXTURE(SymbolicClock, "the parts of TIME add up to one instant again") {
  for (const char* micros : {"math.floor(t[2] / 1000)", "t[2] / 1000"}) {
    const std::string script = "local t = redis.call('time') return t[1] * 1000 + ";
    CHECK(ask(server, {"EVAL", script + micros, "0"}).number == start + wall_epoch);
  }
}

TEST_CASE_FIXTURE(SymbolicClock, "TTL rounds to the nearest second") {
  ask(server, {"SET", "lock", "a", "PX", "2000"});
  move_to(1234 + 500);
  CHECK(server.evaluate(ask(server, {"TTL", "lock"}).number) == doctest::Approx(2));
  move_to(1234 + 501);
  CHECK(server.evaluate(ask(server, {"TTL", "lock"}).number) == doctest::Approx(1));
}

TEST_CASE_FIXTURE(SymbolicClock, "a TTL that is a time may be valid or not") {
  const Sum now = move_to(1300);
  CHECK(error_code(ask(server, {"SET", "k", "a", "PX", to_text(start + 66 - now)})) == "ERR");
  CHECK(ask(server, {"SET", "k", "a", "PX", to_text(start + 67 - now)}) == Value::status("OK"));
  CHECK(ask(server, {"PEXPIREAT", "k", wall(start + 66)}).number == 1);
  CHECK(server.data.is_nil());
}

TEST_CASE_FIXTURE(SymbolicClock, "scores that are times are ordered, moved and cut off") {
  const Sum now = move_to(1300);
  ask(server, {"ZADD", "z", wall(now), "late", wall(start), "early", "inf", "never"});
  CHECK(ask(server, {"ZRANGE", "z", "0", "0"}).items.at(0).text == "early");
  CHECK(ask(server, {"ZINCRBY", "z", "-100", "late"}).text == wall(now - 100));
  CHECK(ask(server, {"ZCOUNT", "z", "(" + wall(now - 66), "+inf"}).number == 1);
  CHECK(ask(server, {"ZREMRANGEBYSCORE", "z", "-inf", wall(now - 66)}).number == 2);
}

TEST_CASE_FIXTURE(SymbolicClock, "different marks for one time are the same text") {
  const Sum now = move_to(1300);
  ask(server, {"SET", "k", "until " + wall(start + 66) + "!"});
  CHECK(ask(server, {"DELIFEQ", "k", "until " + wall(now + 1) + "!"}).number == 0);
  CHECK(ask(server, {"DELIFEQ", "k", "until " + wall(now) + "?"}).number == 0);
  CHECK(ask(server, {"DELIFEQ", "k", "until " + wall(now) + "!"}).number == 1);
  ask(server, {"SADD", "s", to_text(now - start)});
  CHECK(ask(server, {"SISMEMBER", "s", "66"}).number == 1);
}

TEST_CASE_FIXTURE(SymbolicClock, "uses of a time that cannot be followed are refused") {
  ask(server, {"SET", "k", wall(start)});
  CHECK(ask(server, {"INCRBY", "k", "5"}).number == start + wall_epoch + 5);
  CHECK_THROWS_AS(ask(server, {"STRLEN", "k"}), NeedsPlainTime);
  CHECK_THROWS_AS(ask(server, {"LRANGE", "l", "0", wall(start)}), NeedsPlainTime);
  CHECK_THROWS_AS(ask(server, {"PEXPIRE", "k", wall(start) + "0"}), NeedsPlainTime);
  CHECK_THROWS_WITH_AS(
      ask(server, {"EVAL", "\nredis.call('pexpire', 'k', ARGV[1] / 3)", "0", wall(start)}),
      doctest::Contains("user_script:2"), NeedsPlainTime);
}

TEST_CASE("a deadline that does not fit in 64 bits is an error, as in Redis") {
  ModelServer server;
  CHECK(error_code(ask(server, {"SET", "k", "a", "PX", "9223372036854775807"})) == "ERR");
  CHECK(ask(server, {"SET", "k", "a", "PX", "1000000000000000000"}) == Value::status("OK"));
  CHECK(error_code(ask(server, {"EXPIRE", "k", "1000000000000000000"})) == "ERR");
}

TEST_CASE("equal scores of two tokens can come in either order") {
  for (const int choice : {0, 1}) {
    ModelServer server;
    server.choice = choice;
    const redis::Words tokens{server.fresh_token(), server.fresh_token()};
    ask(server, {"ZADD", "z", "1", tokens[0], "1", tokens[1]});
    CHECK(ask(server, {"ZRANGE", "z", "0", "0"}).items.at(0).text == tokens.at(choice));
  }
}

TEST_CASE("a snapshot's deadlines are judged by the clock that restores it") {
  ModelServer master;
  ask(master, {"SET", "lock", "a", "PX", "100"});
  master.jump_clock(30);
  const Value snapshot = master.redis->snapshot(master.data, master);
  CHECK(master.redis->holdings(snapshot).at(0).timer.empty());
  for (const auto& row : {std::pair{0, 100}, {100, 0}, {101, -2}}) {
    ModelServer replica;
    replica.offset += row.first;
    replica.data = replica.redis->restore(snapshot, replica);
    CHECK(ask(replica, {"PTTL", "lock"}).number == row.second);
  }
}

}  // namespace
}  // namespace locksim::testing
