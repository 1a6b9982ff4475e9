// Things that come in no order.

#include <set>

#include "tests/unit/program/bench.hpp"

using namespace locksim;
using namespace locksim::test;

namespace {

const Value one_of_three = Value::of_items({{}, {}, ok});

/// The notes that the task writes, under each answer to a question about an order.
std::set<Lines> notes_in_every_order(Client& client, const std::deque<Value>& replies = {}) {
  std::set<Lines> all;
  for (client.oracle.order = 0; client.oracle.order < 6; ++client.oracle.order) {
    client.replies = replies;
    client.memories = {};
    all.insert(client.notes());
  }
  return all;
}

}  // namespace

TEST_CASE_FIXTURE(Client, "any reply of a broadcast can be the first") {
  load_acquire("local replies = redis.all.call('PING') note(replies[1])");
  CHECK(notes_in_every_order(*this, {one_of_three}) == std::set<Lines>{{"OK"}, {"false"}});
}

TEST_CASE_FIXTURE(Client, "an order is picked when it shows, however late, and then stays") {
  load_acquire(R"(local replies = redis.all.call("PING")
    sleep(1)
    self:release()
    for _, reply in ipairs(replies) do note(reply) end)");
  CHECK(notes_in_every_order(*this, {one_of_three}) == std::set<Lines>{{"OK", "false", "false"},
                                                                       {"false", "OK", "false"},
                                                                       {"false", "false", "OK"}});
  CHECK(oracle.orders_asked == 6);
}

TEST_CASE_FIXTURE(Client, "the order of a list that is kept or returned is picked too") {
  load_acquire("shared.all = self:ask() sleep(1) note(shared.all[3])",
               "function Lock:ask() return redis.all.call('PING') end");
  CHECK(notes_in_every_order(*this, {one_of_three}).size() == 2);
}

TEST_CASE_FIXTURE(Client, "code that only counts is asked for no order") {
  load_acquire(R"(local count = 0
    for _ = 1, 2 do
      for _, reply in ipairs(redis.all.call("PING")) do count = count + (reply and 1 or 0) end
    end
    for _, weight in pairs { [unique()] = 10, [unique()] = 20 } do count = count + weight end
    note(count .. " " .. choose(2)))");
  CHECK(notes_in_every_order(*this, {one_of_three, one_of_three}) == std::set<Lines>{{"32 1"}});
  CHECK(oracle.orders_asked == 0);
}

TEST_CASE_FIXTURE(Client, "a mistake that only one order makes is found") {
  load_acquire("note(#redis.all.call('PING')[3])");
  CHECK_THROWS_AS(notes_in_every_order(*this, {one_of_three}), InputError);
}

TEST_CASE_FIXTURE(Client, "keys that hold tokens come in any order, the same one each time") {
  load_acquire(R"(local waiters = { ["a" .. unique()] = 1, [unique()] = 2, mode = 3 }
    local first, again = "", ""
    for _, number in pairs(waiters) do first = first .. number end
    sleep(1)
    for key, number in next, waiters do again, waiters[key] = again .. number, nil end
    note(first == again and next(waiters) == nil and first))");
  CHECK(notes_in_every_order(*this) ==
        std::set<Lines>{{"123"}, {"132"}, {"213"}, {"231"}, {"312"}, {"321"}});
}

TEST_CASE_FIXTURE(Client, "too many orders are a cap for a search only") {
  const char* body =
      "local t, n = {}, 0 for i = 1, 20 do t[unique()] = i end "
      "for _, i in pairs(t) do n = n + i end note(n)";
  load_acquire(body);
  CHECK_THROWS_WITH_AS(run(), doctest::Contains("mine.lua:3: 20 things"), sim::CapReached);
  options.searching = false;
  load_acquire(body);
  CHECK(notes_in_every_order(*this) == std::set<Lines>{{"210"}});
}

TEST_CASE_FIXTURE(Client, "a step's footprint covers the orders that stay open, and no others") {
  const auto footprint_of = [&](const std::string& use) {
    load_acquire("if redis.all.call('PING')[1] then " + use + " end");
    replies = {};
    run();
    Value continuation = states.back();
    program->advance(continuation, one_of_three, memories, oracle);
    return memories.footprint;
  };
  CHECK(footprint_of("local _ = ledger.count").uses_ledger);
  CHECK(footprint_of("assert(true)").checks_passed == std::set<std::string>{"assertions"});
  CHECK(oracle.orders_asked == 0);
  CHECK(footprint_of("assert(true) note('first')").checks_passed.empty());
}

TEST_CASE_FIXTURE(Client, "the orders of a loop's past turns do not pile up") {
  load_acquire(R"(local count = 0
    for _ = 1, 30 do
      local replies = redis.all.call("PING")
      for _, reply in ipairs(replies) do count = count + (reply and 1 or 0) end
    end
    note(count))");
  replies.assign(30, one_of_three);
  CHECK(notes() == Lines{"30"});
  CHECK(oracle.orders_asked == 0);
}

TEST_CASE_FIXTURE(Client, "an order that a turn of a loop leaves behind is picked") {
  load_acquire(R"(local first
    for _ = 1, 3 do
      local replies = redis.all.call("PING")
      if first == nil then first = replies[1] end
    end
    note(first))");
  CHECK(notes_in_every_order(*this, {one_of_three, one_of_three, one_of_three}) ==
        std::set<Lines>{{"OK"}, {"false"}});
}

TEST_CASE_FIXTURE(Client, "a loop whose orders are folded away still meets the cap") {
  load_acquire("while true do redis.all.call('PING') end");
  replies.assign(300, one_of_three);
  CHECK_THROWS_WITH_AS(run(), doctest::Contains("over 200 steps"), sim::CapReached);
}
