#include <fstream>
#include <sstream>

#include "models/redis/command.hpp"
#include "tests/unit/redis/helpers.hpp"

namespace locksim::testing {
namespace {

TEST_CASE("nothing is left of what has been undone") {
  ModelServer server;
  for (const redis::Words& words : std::vector<redis::Words>{{"WATCH", "h"},
                                                             {"HSET", "h", "a", "1"},
                                                             {"MULTI"},
                                                             {"DEL", "h"},
                                                             {"EXEC"},
                                                             {"HDEL", "h", "a"},
                                                             {"SUBSCRIBE", "news"},
                                                             {"UNSUBSCRIBE"},
                                                             {"EVAL", "return 1", "0"},
                                                             {"ZADD", "z", "XX", "1", "a"}}) {
    ask(server, words);
  }
  CHECK(server.data.is_nil());

  ask(server, {"PSUBSCRIBE", "*"});
  CHECK_FALSE(server.send({"BLPOP", "l", "1"}));
  CHECK(server.redis->snapshot(server.data, server).is_nil());
  server.close("own");
  CHECK(server.data.is_nil());
}

TEST_CASE("the order in which keys and sessions came does not show") {
  ModelServer one;
  ModelServer other;
  const std::vector<redis::Words> commands{
      {"SET", "b", "1"}, {"SET", "a", "1"}, {"SUBSCRIBE", "x"}, {"WATCH", "y"}};
  for (const auto& words : commands) ask(one, words, words[1]);
  for (auto words = commands.rbegin(); words != commands.rend(); ++words)
    ask(other, *words, words->at(1));
  CHECK(one.data == other.data);
}

TEST_CASE("scripts do not survive a failover") {
  ModelServer server({.script_cache = true});
  const std::string digest = ask(server, {"SCRIPT", "LOAD", "return 1"}).text;
  CHECK(ask(server, {"EVALSHA", digest, "0"}).number == 1);
  server.data = server.redis->restore(server.redis->snapshot(server.data, server), server);
  CHECK(error_code(ask(server, {"EVALSHA", digest, "0"})) == "NOSCRIPT");
}

TEST_CASE("in a cluster, keys must share a slot") {
  ModelServer server({.cluster = true});
  CHECK(error_code(ask(server, {"DEL", "lock", "fence"})) == "CROSSSLOT");
  CHECK(error_code(ask(server, {"DEL", "{}a", "{}b"})) == "CROSSSLOT");
  CHECK(error_code(ask(server, {"EVAL", "return 1", "2", "lock", "fence"})) == "CROSSSLOT");
  CHECK(ask(server, {"EVAL", "return 1", "2", "lock", "{lock}:fence", "argument"}).number == 1);
  ask(server, {"MULTI"});
  ask(server, {"GET", "lock"});
  ask(server, {"GET", "fence"});
  CHECK(error_code(ask(server, {"EXEC"})) == "CROSSSLOT");
}

TEST_CASE("a counter that keeps growing reaches the cap, and a shrinking stock does not") {
  ModelServer server({.cap_counters = true});
  const auto repeat = [&](const char* command) {
    for (int i = 0; i < 100; ++i) ask(server, {command, "n"});
  };
  ask(server, {"SET", "n", "100"});
  repeat("DECR");
  CHECK(ask(server, {"GET", "n"}).text == "0");
  CHECK_THROWS_AS(repeat("INCR"), sim::CapReached);
}

TEST_CASE("what is not modelled, or is a mistake, is refused by name") {
  const auto script = [](const char* source) { return complaint({"EVAL", source, "0"}); };
  CHECK(complaint({"xadd", "s", "*"}) == doctest::Contains("'XADD' is unknown or not modelled"));
  CHECK(complaint({"SET", "k", "v", "IFDEQ", "1"}) == doctest::Contains("'IFDEQ'"));
  CHECK(complaint({"GET"}) == doctest::Contains("wrong number of arguments (0) for GET"));
  CHECK(complaint({"EVAL", "return 1", "lock"}) == doctest::Contains("number of keys"));
  CHECK(complaint({"EVALSHA", "abc", "0"}) == doctest::Contains("remember scripts"));
  CHECK(complaint({"INCRBY", "n", "9007199254740993"}) == doctest::Contains("2^53"));
  CHECK(script("\nreturn cjson.encode(1)") == doctest::Contains("user_script:2: cjson.encode"));
  CHECK(script("redis.setresp(3)") == doctest::Contains("redis.setresp is not modelled"));
  CHECK(script("return {double = 1}") == doctest::Contains("RESP3"));
  CHECK(script("#!lua\nreturn 1") == doctest::Contains("#!lua"));
  CHECK(script("\n\nredis.pcall('sett', 1)") == doctest::Contains("user_script:3: "));
  CHECK(script("pcall(redis.call, 'get', false)") == doctest::Contains("argument 2"));
  CHECK(script("while true do redis.call('incr', 'n') end") == doctest::Contains("does not end"));
}

TEST_CASE("the manual lists every command") {
  std::ostringstream manual;
  manual << std::ifstream(LOCKSIM_SOURCE_DIR "/docs/redis.md").rdbuf();
  for (const redis::Command& command : redis::command_table()) {
    const std::string name = "`" + std::string(command.name);
    const bool listed = manual.str().find(name + "`") != std::string::npos ||
                        manual.str().find(name + " ") != std::string::npos;
    CHECK_MESSAGE(listed, name);
  }
}

}  // namespace
}  // namespace locksim::testing
