#include "analysis/explain/commands.hpp"

#include <doctest/doctest.h>

#include "tests/unit/explain/run.hpp"

namespace locksim::test {

TEST_CASE("a script is named by the commands that it calls, and kept whole") {
  const std::string script =
      "if redis.call('get', KEYS[1]) == ARGV[1] then return redis.pcall(\n\"DEL\", KEYS[1]) end";
  const Value command = command_of({"eval", script, "1", "lock", "A1"});
  CHECK(explain::command_brief(command) == "EVAL[GET,DEL] lock A1");
  CHECK(explain::command_words(command)[1] == script);
}

TEST_CASE("a long script is named by its writes") {
  const std::string script =
      "redis.call('exists') redis.call('hexists') redis.call('hincrby') redis.call('pexpire')";
  CHECK(explain::command_label(command_of({"EVAL", script, "0"})) == "EVAL[HINCRBY,PEXPIRE,...]");
  CHECK(explain::command_label(command_of({"EVAL", "return 1 -- call", "0"})) == "EVAL");
}

TEST_CASE("only an option makes a SET conditional") {
  CHECK(explain::command_label(command_of({"set", "k", "v", "px", "5", "nx"})) == "SET NX");
  CHECK(explain::command_label(command_of({"SET", "NX", "NX"})) == "SET");
}

TEST_CASE("long words are cut between characters") {
  CHECK(explain::command_brief(command_of({"GET", "分布式锁分布式锁分布式锁"})) ==
        "GET 分布式锁分布式锁分...");
}

TEST_CASE("replies keep their types") {
  const Value reply =
      Value::of_items({Value::of_number(1), Value::of_string("1"), Value(), Value::status("OK")});
  CHECK(explain::reply_brief(reply) == R"([1, "1", nil, OK])");
  CHECK(explain::plain_reply(reply) == reply);
  CHECK(explain::reply_brief(Value::error("BUSY Redis is busy")) == "error BUSY");
  CHECK(explain::reply_brief(Value::of_number(1'700'000'000'000)) == "1700000000000");
}

}  // namespace locksim::test
