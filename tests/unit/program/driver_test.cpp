#include <algorithm>

#include "tests/unit/program/bench.hpp"

using namespace locksim;
using namespace locksim::test;

namespace {

const std::string asking = R"(
local Lock = recipe {}
function Lock:acquire() return redis.call("TAKE", self.key) and { token = 7 } end
function Lock:release() redis.call("GIVE", self.key) end)";

std::size_t place_of(const Lines& lines, const std::string& line) {
  return static_cast<std::size_t>(std::ranges::find(lines, line) - lines.begin());
}

}  // namespace

TEST_CASE_FIXTURE(Client, "a client acquires, works, releases and leaves nothing behind") {
  load("locks/get-then-del.lua");
  replies = {ok, text("another's")};
  CHECK(run() == Lines{"attempt", "clock", "SET lock token NX PX 30000", "granted lease=30000",
                       "enter", "work 0..5000", "leave", "releasing", "GET lock", "released"});
  CHECK(memories.client.is_nil());
  CHECK_FALSE(has_time(encode(states[4])));
  CHECK(program->action_of(states[8]).source.starts_with("locks/get-then-del.lua:"));
  CHECK_FALSE(program->uses_ledger());
  CHECK_FALSE(program->uses_script_cache());
}

TEST_CASE_FIXTURE(Client, "attempts are counted, and forgotten once one succeeds") {
  group().attempts = 3;
  load(asking);
  replies = {{}, timeout, {}};
  CHECK(run() == Lines{"attempt", "TAKE lock", "failed", "wait 100..300", "attempt", "TAKE lock",
                       "failed", "wait 100..300", "attempt", "TAKE lock", "failed", "gave_up"});
  replies = {ok, ok};
  const std::size_t first = place_of(run(), "enter");
  const Value at_first_attempt = states.at(first);
  replies = {timeout, ok, ok};
  const std::size_t second = place_of(run(), "enter");
  CHECK(states.at(second) == at_first_attempt);
}

TEST_CASE_FIXTURE(Client, "endless attempts are a cycle") {
  group().attempts = unlimited;
  load(asking);
  replies.assign(500, {});
  CHECK(run().size() == 2002);
  CHECK(states[1] == states[2001]);
}

TEST_CASE_FIXTURE(Client, "keys and nested holds are taken in order and released in reverse") {
  group().keys = {"a", "b"};
  group().depth = 2;
  load(asking);
  replies = {ok, ok, ok, ok, ok, timeout, ok, ok};
  CHECK(run() == Lines{"attempt",    "TAKE a",       "granted token=7",
                       "attempt",    "TAKE a",       "reentered token=7",
                       "attempt #1", "TAKE b",       "granted #1 token=7",
                       "attempt #1", "TAKE b",       "reentered #1 token=7",
                       "enter",      "work 0..5000", "leave",
                       "GIVE b",     "releasing #1", "GIVE b",
                       "GIVE a",     "releasing",    "GIVE a",
                       "released"});
  replies = {ok, ok, {}, ok, ok};
  const Lines lines = run();
  CHECK(Lines(lines.begin() + 8, lines.end()) ==
        Lines{"failed #1", "gave_up #1", "GIVE a", "releasing", "GIVE a", "released"});
}

TEST_CASE_FIXTURE(Client, "an error in the work still leaves and releases, in every round") {
  group().rounds = 2;
  load(asking,
       "local Job = workload {} function Job:run() note(select(2, acquire())) redis.call('X') end");
  replies = {ok, timeout, ok, ok, interrupted_answer(), ok};
  const Lines round{"attempt", "TAKE lock", "granted token=7", "enter",     "note 7",
                    "X",       "leave",     "releasing",       "GIVE lock", "released"};
  Lines both = round;
  both.insert(both.end(), round.begin(), round.end());
  CHECK(run() == both);
}

TEST_CASE_FIXTURE(Client, "a failed Redlock attempt cleans up with its clock reading forgotten") {
  load("locks/redlock.lua");
  replies = {Value::of_bool(false), {}};
  CHECK(run() == Lines{"attempt", "clock", "SET lock token NX PX 30000", "EVAL script 1 lock token",
                       "failed", "gave_up"});
  CHECK(program->action_of(states[2]).gather == Gather::majority);
  CHECK(program->action_of(states[3]).gather == Gather::discard);
  CHECK_FALSE(has_time(encode(states[3])));
  clock = 0;
  replies = {Value::of_bool(true), {}};
  CHECK(run().at(4) == "granted lease=29698");
}

TEST_CASE_FIXTURE(Client, "a periodic task survives a timeout, and ends the work when it loses") {
  group().abort_on_lost = true;
  load("locks/watchdog.lua");
  replies = {ok};
  CHECK(run().at(3) == "start renew after 10000");
  const Value working = states.back();
  replies = {number(1), timeout, number(0)};
  CHECK(run(started[0]) == Lines{"clock", "EVAL script 1 lock token 30000", "renewed lease=30010",
                                 "start renew after 10000"});
  CHECK(started.at(1) == started[0]);
  CHECK(run(started[0]).back() == "start renew after 10000");
  CHECK(run(started[0]) ==
        Lines{"clock", "EVAL script 1 lock token 30000", "lost", "signal lost token"});
  replies = {number(0)};
  CHECK(run(working) ==
        Lines{"leave", "releasing", "stop renew", "EVAL script 1 lock token", "released"});
  CHECK(memories.client.is_nil());
}

TEST_CASE_FIXTURE(Client, "memory lasts while a task can read it") {
  load_acquire("self.word = 'kept' task.start('later', { 5 })",
               "function Lock:later(list) note(self.word .. list[1]) end");
  run();
  CHECK(run(started.at(0)) == Lines{"note kept5"});
  CHECK(memories.client.is_nil());
}
