#include "tests/unit/program/bench.hpp"

using namespace locksim;
using namespace locksim::test;
using doctest::Contains;

TEST_CASE_FIXTURE(Client, "the oracle is asked once, however often a method is run again") {
  load_acquire(R"(local token, start = unique(), now()
    local quick = now() - start < self.ttl
    for _ = 1, 3 do redis.call("PING") end
    note(tostring(quick) .. choose(2)))");
  replies = {ok, ok, ok};
  CHECK(notes() == Lines{"true1"});
  CHECK(oracle.questions == 3);
}

TEST_CASE_FIXTURE(Client, "methods pass results and errors to their callers") {
  load_acquire(R"(local a, b, c = self:three(1, nil, 3)
    note(a .. tostring(b) .. c)
    note(select(2, pcall(self.ask, self)).err)
    local list = {}
    self:fill(list, function() return redis.call("GET", "x") end)
    note(list[1]))",
               R"(function Lock:three(a, b, c) sleep(1) return a, b, c end
    function Lock:ask() return redis.call("GET", "x") end
    function Lock:fill(list, source) list[1] = source() end)");
  replies = {Value::error("BUSY now"), ok};
  CHECK(notes() == Lines{"1nil3", "BUSY now", "OK"});
}

TEST_CASE_FIXTURE(Client, "tables in a memory see what other methods do to them") {
  load_acquire(R"(shared.book = { list = {}, gone = 1 }
    local book, list = shared.book, shared.book.list
    sleep(1)
    table.insert(list, "a")
    self:add("b")
    table.insert(list, "c")
    sleep(1)
    note(table.concat(shared.book.list) .. tostring(book.gone)))",
               "function Lock:add(x) table.insert(shared.book.list, x) shared.book.gone = nil end");
  CHECK(notes() == Lines{"abcnil"});
  CHECK(show(memories.process) == "book=list=a b c");
}

TEST_CASE_FIXTURE(Client, "a field that is only written stays out of the continuation") {
  load_acquire("shared.word = 'new' sleep(1)");
  run();
  const Value fresh = states.at(1);
  run();
  CHECK(states.at(1) == fresh);
}

TEST_CASE_FIXTURE(Client, "ids last, and tokens do not repeat") {
  load_acquire(R"(local id, process = client_id(), process_id() sleep(1)
    note(id == client_id() and process == process_id() and id ~= process and unique() ~= unique()))");
  CHECK(notes() == Lines{"true"});
}

TEST_CASE_FIXTURE(Client, "requests carry their route and options") {
  scenario.deployment.nodes = 3;
  load_acquire(
      R"(note(redis.node(redis.quorum()).with { timeout = "50ms", resends = 2 }.pcall("A", 1.5).err)
    local replies = redis.with { same_server = true }.pipeline({ "B" }, { "C", 2 })
    note(replies[1] .. tostring(replies[2]))
    redis.everywhere.with { wait = false, timeout = math.huge }.call("D"))");
  replies = {timeout, Value::of_items({ok, {}}), {}};
  CHECK(notes() == Lines{"TIMEOUT no reply", "OKfalse"});
  const Action first = program->action_of(states.at(1));
  CHECK((first.target == Target::one_node && first.node == 1 && first.timeout == 50 &&
         first.resends == 2));
  CHECK(first.requests.at(0).items.at(1) == text("1.5"));
  const Action second = program->action_of(states.at(3));
  CHECK((second.gather == Gather::in_order && second.same_server && second.requests.size() == 2));
  const Action third = program->action_of(states.at(5));
  CHECK((third.gather == Gather::no_wait && third.timeout == sim::forever));
}

TEST_CASE_FIXTURE(Client, "a failed assert is reported, and the method goes on") {
  load_acquire("assert(1 > 2, 'too small') note('on')");
  CHECK(run() == Lines{"attempt", "broke mine.lua:3: too small", "note on", "failed", "gave_up"});
}

TEST_CASE_FIXTURE(Client, "a mistake never passes as a failed attempt") {
  const std::pair<std::string, const char*> cases[] = {
      {"redis.call('X')", "mine.lua:3: ERR unknown"},
      {"return redis.call('X')", "mine.lua:3: ERR unknown"},
      {"error('no')", "mine.lua:3: no"},
      {"pcall(function() return self.missing.field end)", "mine.lua:3: attempt to index"},
      {"redis.call('GET', self.missing)", "mine.lua:3: argument 2 of this call is nil"},
      {"redis.call('GET', {})", "mine.lua:3: a Redis command takes only"},
      {"server.call('x')", "mine.lua:3: the deployment is single"},
      {"db.call('x')", "mine.lua:3: the workload has no database"},
      {"sleep(now())", "mine.lua:3: a wait takes a duration"},
      {"sleep(5, 1)", "mine.lua:3: the longest wait"},
      {"sleep(1e30)", "mine.lua:3: a wait is"},
      {"self.ttl = 1", "mine.lua:3: self.ttl is a parameter"},
      {"self.callback = error", "mine.lua:3: a function cannot be kept"},
      {"self.release()", "mine.lua:3: call a method with a colon"},
      {"task.start('nothing')", "mine.lua:3: a task takes the name"},
      {"check('typo', true, '')", "mine.lua:3: \"typo\" is not declared"},
      {"check('as' .. 'sertions', false, '')", "mine.lua:3: \"assertions\" is not declared"},
      {"ledger['ran at ' .. now()] = true", "mine.lua:3: naming a field"},
      {"return 'OK'", "mine.lua: acquire must return"},
      {"return { lease = self.ttl }", "mine.lua: a lease is the time at which it ends"},
      {"renewed(self.ttl)", "mine.lua:3: a lease is the time at which it ends"},
      {"return { leas = 1 }", "mine.lua: acquire returned 'leas'"},
      {"return self:acquire()", "mine.lua"},
      {"total = 1", "mine.lua:3: 'total' cannot be set"},
      {"count = count + 1", "mine.lua:2: \"count\" lives outside"},
      {"Lock.seen = true", "lives outside"},
      {"note(unique() < unique())", "mine.lua:3: this depends on the order of tokens"},
      {"note(string.char(192, 248, 248, 248, 248))", "mine.lua:3: this string is not UTF-8"},
      {"self.a = {} shared.b = { self.a } sleep(1)", "mine.lua:3: one table is kept in two places"},
      {"redis.subscribe('a', 'b')", "mine.lua:3: this takes one channel"},
      {"redis.eval('return 1', {}, {}, 'a')", "mine.lua:3: eval takes"},
      {"redis.eval('return 1', { key = 'a' })", "mine.lua:3: eval takes"},
      {"redis.with { timeout = '1s..2s' }", "mine.lua:3: this takes one duration"},
      {"redis.with { timeout = -1 }", "mine.lua:3: timeout must be"},
      {"redis.with { wait = 0 }", "mine.lua:3: wait must be"},
      {"redis.with { resends = 0.5 }", "mine.lua:3: resends must be"},
      {"sleep({ min = 1, max = 2 }, 3)", "mine.lua:3: a range needs no second"},
      {"math.random(1.5)", "mine.lua:3: math.random needs"},
      {"rawget(self, 'token')", "mine.lua:3: this table cannot be read directly"},
  };
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    load_acquire(entry.first);
    replies = {Value::error("ERR unknown command")};
    CHECK_THROWS_WITH_AS(run(), Contains(entry.second), InputError);
  }
}

TEST_CASE_FIXTURE(Client, "no string can pass for a token") {
  for (const char* body : {R"(note('\192\255\255\255\255'))", R"(note("a\xC0"))"}) {
    CHECK_THROWS_WITH_AS(load_acquire(body), Contains("mine.lua:3: this string is not UTF-8"),
                         InputError);
  }
}

TEST_CASE_FIXTURE(Client, "a table of a memory stays itself as a result or an argument") {
  load_acquire(R"(local entry = self:entry("a")
    entry.count = entry.count + 1
    sleep(1)
    self:entry("a").count = 5
    note(entry.count)
    return self:bump(entry))",
               R"(function Lock:entry(name)
      shared.entries = shared.entries or {}
      shared.entries[name] = shared.entries[name] or { count = 0 }
      return shared.entries[name]
    end
    function Lock:bump(entry) sleep(1) entry.count = entry.count + 1 end)");
  CHECK(notes() == Lines{"5"});
  CHECK(show(memories.process) == "entries=a=count=6");
}

TEST_CASE_FIXTURE(Client, "what grows for ever meets a cap") {
  for (const std::string body :
       {"while true do sleep(1) end", "sleep(1) self:acquire()", "while true do unique() end",
        "self.n = (self.n or 0) + 1 sleep(1) return self:acquire()", "return self:count(0)"}) {
    CAPTURE(body);
    load_acquire(body, "function Lock:count(n) sleep(1) return self:count(n + 1) end");
    CHECK_THROWS_WITH_AS(run(), Contains("mine.lua:"), sim::CapReached);
  }
}

TEST_CASE_FIXTURE(Client, "what the oracle refuses names its line once") {
  oracle.refuses = true;
  for (const std::string use : {"a < b", "a == b", "math.max(a, b)", "tostring(a) == tostring(b)",
                                "tostring(a - b) == '5'", "sleep(a - b)"}) {
    CAPTURE(use);
    load_acquire("local a, b = now(), now()\nlocal _ = " + use);
    CHECK_THROWS_WITH_AS(run(), "mine.lua:4: no answer", NeedsPlainTime);
  }
}

TEST_CASE_FIXTURE(Client, "a table that is kept twice is named by both its places") {
  load_acquire("self.last = {} shared.all = { self.last }");
  CHECK_THROWS_WITH_AS(run(), doctest::Contains("(self.last, shared.all[...])"), InputError);
}

TEST_CASE_FIXTURE(Client, "a kept table stays itself inside a new one that is passed on") {
  load_acquire("self.t = { 0 } local box = self:wrap() box[1].t[1] = 1 return self:bump { box }",
               R"(function Lock:wrap() return { { t = self.t } } end
                  function Lock:bump(boxes)
                    sleep(1)
                    local t = boxes[1][1].t
                    t[1] = t[1] + 1
                    note(t == self.t and self.t[1])
                  end)");
  CHECK(notes() == Lines{"2"});
}
