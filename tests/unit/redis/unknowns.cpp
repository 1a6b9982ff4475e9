// What Redis does not promise: the text of a token, and the order of some replies.

#include <set>

#include "models/value/spelling.hpp"
#include "tests/unit/redis/helpers.hpp"

namespace locksim::testing {
namespace {

struct Owned {
  Owned() {
    ask(server, {"MSET", "lock", "job:" + token + ":w", "own", token, "by:" + token, "1"});
  }

  /// The first item of the reply, or the reply, under each of six answers to a choice.
  std::set<std::string> firsts(const redis::Words& words) {
    std::set<std::string> found;
    for (server.choice = 0; server.choice < 6; ++server.choice) {
      const Value reply = ask(server, words);
      found.insert(reply.items.empty() ? reply.text : reply.items[0].text);
    }
    return found;
  }

  ModelServer server;
  std::string token = server.fresh_token();
};

TEST_CASE_FIXTURE(Owned, "commands that are right for any token work") {
  CHECK(ask(server, {"GETRANGE", "lock", "0", "3"}).text == "job:");
  CHECK(ask(server, {"GETRANGE", "lock", "4", "-3"}).text == token);
  CHECK(ask(server, {"GETRANGE", "own", "0", "-1"}).text == token);
  CHECK(ask(server, {"STRLEN", "own"}) == unknown_length());
  CHECK(ask(server, {"APPEND", "log", token}) == unknown_length());
  CHECK(ask(server, {"EVAL", "return redis.call('strlen', 'own') > 0", "0"}).number == 1);
  CHECK(error_code(ask(server, {"INCR", "lock"})) == "ERR");
  for (const std::string& glob : {std::string("by:*"), std::string("*:*"), "[ab]?:" + token}) {
    CHECK(ask(server, {"KEYS", glob}).items.size() == 1);
  }
}

TEST_CASE_FIXTURE(Owned, "commands that depend on a token's text are refused") {
  ask(server, {"PSUBSCRIBE", "free:*-*"});
  for (const redis::Words& words :
       std::vector<redis::Words>{{"GETRANGE", "own", "0", "35"},
                                 {"GETRANGE", "lock", "-8", "-1"},
                                 {"INCR", "own"},
                                 {"ZADD", "z", token, "a"},
                                 {"KEYS", "by:?????"},
                                 {"KEYS", "by:[0-7]*"},
                                 {"PUBLISH", "free:" + token, "1"},
                                 {"SCRIPT", "LOAD", "return '" + token + "'"},
                                 {"EVAL", "return redis.sha1hex(ARGV[1])", "0", token},
                                 {"EVAL", "return #ARGV[1]", "0", token},
                                 {"EVAL", "return redis.call('strlen', 'own') == 36", "0"}}) {
    CAPTURE(words[0]);
    CHECK_THROWS_WITH_AS(ask(server, words), doctest::Contains("letters of a token"), InputError);
  }
  ModelServer cluster({.cluster = true});
  CHECK(ask(cluster, {"DEL", "{a}" + token, "a"}).number == 0);
  CHECK_THROWS_WITH_AS(ask(cluster, {"DEL", token, "a"}), doctest::Contains("slot"), InputError);
}

TEST_CASE_FIXTURE(Owned, "replies that have no order come in each") {
  const std::set<std::string> each{"a", "b", "c"};
  ask(server, {"SADD", "s", "a", "b", "c"});
  ask(server, {"HSET", "h", "a", "b", "b", "c", "c", "a"});
  ask(server, {"MSET", "a", "1", "b", "1", "c", "1"});
  CHECK(firsts({"SMEMBERS", "s"}) == each);
  CHECK(firsts({"KEYS", "[abc]"}) == each);
  for (const char* command : {"HKEYS", "HVALS", "HGETALL"}) CHECK(firsts({command, "h"}) == each);
  CHECK(firsts({"EVAL", "local h = redis.call('hgetall', 'h') return h[1] .. h[2]", "0"}) ==
        std::set<std::string>{"ab", "bc", "ca"});
  CHECK(firsts({"EVAL", "return select(2, next { [ARGV[1]] = 'a', x = 'b', y = 'c' })", "0",
                token}) == each);
}

TEST_CASE("channels, watches and blocked pops know a time by its value") {
  ModelServer server;
  const std::string name = "at:" + to_text(server.instant(5));
  const std::string same = "at:" + to_text(server.instant(5));
  ask(server, {"SUBSCRIBE", name});
  CHECK(ask(server, {"PUBLISH", same, "1"}).number == 1);
  ask(server, {"WATCH", name});
  CHECK_FALSE(server.send({"BLPOP", name, "0"}, "waiter"));
  ask(server, {"RPUSH", same, "1"}, "other");
  CHECK(server.take_reply("waiter"));
  ask(server, {"MULTI"});
  CHECK(ask(server, {"EXEC"}).is_nil());
}

}  // namespace
}  // namespace locksim::testing
