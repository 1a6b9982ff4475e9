// Concrete runs, which no cap of the search cuts short.

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tests/unit/program/bench.hpp"

using namespace locksim;
using namespace locksim::test;

namespace {

struct ConcreteClient : Client {
  ConcreteClient() { options.searching = false; }

  [[nodiscard]] std::size_t largest_state() const {
    std::size_t largest = 0;
    for (const Value& state : states) largest = std::max(largest, encode(state).size());
    return largest;
  }
};

}  // namespace

TEST_CASE_FIXTURE(ConcreteClient, "a long loop's steps stay small") {
  for (const char* body : {
           "local n = 0 for _ = 1, 1000 do n = n + 1 sleep(1) end note(n)",
           "local n, t = 0, now() while n < 1000 do n, t = n + 1, now() end note(n)",
           "local s = { n = 0 } repeat s.n = s.n + 1 s.id = unique() sleep(1) until s.n == 1000 "
           "note(s.n)",
           "self.s = { n = 0 } for _ = 1, 1000 do self.s.n = self.s.n + 1 sleep(1) end "
           "note(self.s.n)",
           "local n = 0 pcall(function() for _ = 1, 1000 do n = n + self:one() end end) note(n)",
           "local n = 0 for _ = 1, 10 do for _ = 1, 100 do n = n + 1 sleep(1) end end note(n)",
           "self.n = (self.n or 0) + 1 sleep(1) if self.n < 1000 then return self:acquire() end "
           "note(self.n)",
       }) {
    CAPTURE(body);
    load_acquire(body, "function Lock:one() sleep(1) return 1 end");
    CHECK(notes() == Lines{"1000"});
    CHECK(largest_state() < 2000);
  }
}

TEST_CASE_FIXTURE(ConcreteClient, "folding a loop changes nothing that a method can see") {
  for (const char* body : {
           "local a = {} local b = a for i = 1, 60 do a[i] = i sleep(1) end note(#b) note(a == b)",
           "local t = {} for i = 1, 60 do t[#t + 1] = i sleep(1) end note(table.concat(t))",
           "local n = 0 local function bump() n = n + 1 end for _ = 1, 60 do bump() sleep(1) end "
           "note(n)",
           "local f for i = 1, 60 do f = function() return i end sleep(1) end note(f())",
           "for word in ('a '):rep(60):gmatch('%a') do note(word) end",
           "local t = {} for i = 1, 60 do t['k' .. i] = i end for k in pairs(t) do note(k) end",
           "for _, i in pairs { [unique()] = 1, [unique()] = 2 } do for _ = 1, 40 do note(i) end "
           "end",
           "self.t = { 0 } local t = self.t for i = 1, 60 do self.t = { i } note(t[1]) end "
           "note(self.t[1])",
           "self.t = { 0 } local t = self.t for i = 1, 60 do t[1] = i sleep(1) end note(self.t[1])",
           "local t = {} local function fill(list) for i = 1, 60 do list[i] = i sleep(1) end end "
           "fill(t) note(#t)",
           "local function f(...) for i = 1, 60 do (...)[i] = i sleep(1) end return #(...) end "
           "note(f({}))",
           "self.q = { {} } local mine = self.q[1] for i = 1, 60 do "
           "table.insert(self.q, 1, { id = i }) self.q[3] = nil sleep(1) note(mine.id) end",
           "self.a, self.b = { 1 }, { 2 } local a = self.a for _ = 1, 60 do "
           "self.a, self.b = self.b, self.a sleep(1) note(a[1]) end",
           "self.a = { 1 } local a = self.a for i = 1, 60 do if i == 2 then self.b, self.a = a end "
           "sleep(1) end a[1] = 2 note(self.b[1])",
           "local t = { 1, 2, 3, 4 } t[2] = nil for _ = 1, 60 do note(#t) end",
           "for x = 30, 1, -0.5 do note(x) end",
       }) {
    CAPTURE(body);
    Client searcher;
    searcher.oracle.order = oracle.order = 1;
    searcher.load_acquire(body);
    load_acquire(body);
    CHECK(run() == searcher.run());
  }
}

TEST_CASE_FIXTURE(ConcreteClient, "calls may nest deeply") {
  load_acquire("note(self:count(100))",
               "function Lock:count(n) sleep(1) return n > 0 and self:count(n - 1) + 1 or 0 end");
  CHECK(notes() == Lines{"100"});
}

TEST_CASE_FIXTURE(ConcreteClient, "what no run can carry is a cap that names its line") {
  for (const char* body : {"while true do unique() end", "while true do choose(2) end"}) {
    load_acquire(body);
    CHECK_THROWS_WITH_AS(run(), doctest::Contains("mine.lua:3: "), sim::CapReached);
  }
}

TEST_CASE("a concrete run asks for an order at the same step as a search") {
  for (const char* body : {
           "local all = redis.all.call('PING') for _ = 1, 40 do sleep(1) end",
           "local all for _ = 1, 40 do all = redis.all.call('PING') end",
           "for _ = 1, 40 do redis.all.call('PING') end",
           "self.t = { [unique()] = 1, [unique()] = 2 } "
           "for _ = 1, 40 do note(select(2, next(self.t))) end",
       }) {
    CAPTURE(body);
    Client searcher;
    ConcreteClient concrete;
    for (Client* client : std::initializer_list<Client*>{&searcher, &concrete}) {
      client->replies.assign(40, Value::of_items({{}, {}, ok}));
      client->load_acquire(body);
      client->run();
    }
    CHECK(concrete.oracle.orders_asked == searcher.oracle.orders_asked);
    CHECK(concrete.states == searcher.states);
  }
}

TEST_CASE_FIXTURE(ConcreteClient, "an open order does not keep a long loop from being folded") {
  load_acquire("local all = redis.all.call('PING') for _ = 1, 20000 do sleep(1) end note(#all)");
  replies = {Value::of_items({{}, ok})};
  CHECK(notes() == Lines{"2"});
}

TEST_CASE("a loop does what the same turns do with goto, which is never folded") {
  const Lines statements{"sleep(1)",
                         "note(n .. ' ' .. a[1] .. ' ' .. b[1])",
                         "n = n + choose(2)",
                         "bump()",
                         "a[1] = a[1] + 1",
                         "a, b = b, a",
                         "a = { b[1] + 1 }",
                         "b = a",
                         "a = self.x",
                         "b = self.list[1]",
                         "self.x = { n }",
                         "self.x[1] = self.x[1] + 2",
                         "self.x, self.list[1] = self.list[1], self.x",
                         "table.insert(self.list, 1, { n }) self.list[3] = nil",
                         "self.n = (self.n or 0) + a[1]",
                         "a = self:kept()",
                         "pcall(function() for _ = 1, 3 do n = n + 1 sleep(1) end end)",
                         "if i % 3 == 0 then a, b = self.x, a end",
                         "if i == 2 then self.x = { 7 } end",
                         "if i < 3 then all = redis.all.call('PING') end",
                         "if i < 3 then redis.all.call('PING') end",
                         "if all[1] then n = n + 1 end",
                         "if i == 9 and all[3] then b = a end",
                         "n = n + select(2, next(self.set))",
                         "time = now()"};
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
  for (int round = 0; round < 40; ++round) {
    const auto draw = [&](int count) {
      std::string code;
      while (count-- > 0) code += statements[random() % statements.size()] + "\n";
      return code;
    };
    const std::string before = draw(2);
    const std::string turn = draw(4);
    CAPTURE(before);
    CAPTURE(turn);
    const auto notes = [&](bool searching, const std::string& loop) {
      Client client;
      client.options.searching = searching;
      client.oracle.order = round;
      client.replies.assign(20, Value::of_items({{}, {}, ok}));
      client.load_acquire(
          fmt::format(R"(local i, n, a, b, all, time = 0, 0, {{ 1 }}, {{ 2 }}, {{}}, now()
        local bump = {}
        self.x, self.list, self.set = {{ 3 }}, {{ {{ 4 }} }}, {{ [unique()] = 1, [unique()] = 2 }}
        {} {} a[1] = a[1] + 100
        note(table.concat({{ n, a[1], b[1], self.x[1], self.list[1][1], self.n or 0 }}, " ")))",
                      round % 2 == 0 ? "function() n = n + 1 end" : "math.randomseed", before,
                      loop),
          "function Lock:kept() sleep(1) return self.x end");
      return client.notes();
    };
    const Lines expected =
        notes(true, "::again:: i = i + 1 " + turn + "if i < 12 then goto again end");
    REQUIRE_FALSE(expected.empty());
    for (const bool searching : {true, false}) {
      CHECK(notes(searching, "while i < 12 do i = i + 1 " + turn + "end") == expected);
    }
  }
}
