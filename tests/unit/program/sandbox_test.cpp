#include "models/lua/sandbox.hpp"

#include <doctest/doctest.h>

#include "tests/unit/program/fake_oracle.hpp"

using namespace locksim;
using doctest::Contains;

namespace {

/// Runs code that sees two times, `early` (1000) and `late` (1500), and `same`, equal to `early`.
struct Bench {
  lua::Sandbox lua;
  test::FakeOracle<> oracle;

  Value run(const std::string& code) {
    Value result;
    lua.run(&oracle, [&] {
      lua.load("test.lua", "local early, late, same = ...\n" + code);
      for (const double value : {1000, 1500, 1000}) lua.push_number(oracle.instant(value));
      lua.call(3, 1);
      result = lua.to_value(-1);
    });
    return result;
  }
  double number(const std::string& code) { return oracle.evaluate(run("return " + code).number); }
  std::string text(const std::string& code) {
    return spell_out(
        run("return " + code).text, [](Atom) { return "token"; },
        [this](const Sum& sum) { return oracle.evaluate(sum); });
  }
  bool holds(const std::string& code) { return run("return " + code) == Value::of_bool(true); }
};

}  // namespace

TEST_CASE_FIXTURE(Bench, "times act as numbers") {
  CHECK(number("late - early + 7") == 507);
  CHECK(number("-early * 2 / 4") == -500);
  CHECK(run("return (early + 5) - early") == Value::of_number(5));
  CHECK(number("math.max(early, '1200', 3)") == 1200);
  CHECK(number("math.min(late, early)") == 1000);
  CHECK(number("math.abs(early - late)") == 500);
  CHECK(number("math.floor(late / 1000)") == 1);
  CHECK(number("math.ceil(late / 1000)") == 2);
  CHECK(number("math.floor(late / 1000 + 1 / 3)") == 1);
  CHECK(number("math.floor(late / 1000 + 2 / 3)") == 2);
  CHECK(number("late % 400") == 300);
  CHECK(holds("early < late and late - early <= 500 and 499 < late - early and early < math.huge"));
  CHECK(holds("early == same and early ~= late and early ~= nil and early ~= '1000'"));
  CHECK(holds("type(early) == 'number'"));
}

TEST_CASE_FIXTURE(Bench, "times pass through strings") {
  CHECK(text("'at ' .. early .. '!'") == "at 1000!");
  CHECK(text("string.format('%d %s %.0f %5.1f%%', early, late, same, 2)") ==
        "1000 1500 1000   2.0%");
  CHECK(text("table.concat({early, 'x', 3}, ':')") == "1000:x:3");
  CHECK(number("tonumber(tostring(late)) + 1") == 1501);
  CHECK(number("tostring(late) - tostring(early)") == 500);
  CHECK(holds("tostring(early) == tostring(same) and tostring(early) ~= tostring(late)"));
  CHECK(holds("tostring(late - early) == '500' and 'in ' .. late - early ~= 'in 50'"));
  CHECK(holds("tostring((late - early) / 1000) == '0.5' and #tostring(early) > 0"));
  CHECK(number("tonumber(('until:' .. late):match('^.*:(.*)$'))") == 1500);
  CHECK(holds("tonumber('x') == nil and tonumber('ff', 16) == 255 and 10 / 2 .. '' == '5'"));
}

TEST_CASE_FIXTURE(Bench, "what would go wrong with a time is refused with its line") {
  for (const char* code : {"return early * late",
                           "return 1 / early",
                           "return early ^ 2",
                           "for _ = 1, early do end",
                           "return tostring(early):sub(1, 3)",
                           "return ('a' .. early):match('%d+')",
                           "local seen = {} seen[early] = true return seen[same]",
                           "return {[early] = 1}",
                           "return math.sqrt(early)",
                           "return tonumber(early .. '000')",
                           "return math.floor(early / 3)",
                           "return string.format('%x', early)",
                           "return ({'a', 'b'})[early % 2 + 1]",
                           "return rawget({}, early)",
                           "return rawequal(early, same)",
                           "return ({['500'] = 1})[tostring(late - early)]",
                           "return bit.band(early, 1)",
                           "return #tostring(early) == 13",
                           "return #('a' .. early) % 2",
                           "return early + 1e-6 > same",
                           "return early / 0",
                           "return early * math.huge",
                           "return early / 1e12",
                           "return (early + 1.8e12) * 1000 .. ''",
                           "return early .. '000' == '1000000'",
                           "return string.format('%15s', early)",
                           "return string.reverse(early)"}) {
    CAPTURE(code);
    CHECK_THROWS_WITH_AS(run(code), Contains("test.lua:2: "), NeedsPlainTime);
  }
}

TEST_CASE_FIXTURE(Bench, "the hooks in the source change no meaning") {
  for (const char* code :
       {"#'abc' + 1 == 4", "-#{1, 2} == -2", "2 ^ #'ab' == 4", "#{{1}}==1", "not (#'' > 0)",
        "('a' == 'a') == true", "'1' ~= 1", "nil ~= 'a'", "'a' .. 'b' == 'a' .. 'b'",
        "1 == .5 + .5", "({ [ [[a]] ] = 1 })['a'] == 1",
        "({ 7 })[(function() return 1, 2 end)()] == 7",
        "'a[#b]=' == [==[a[#b]=]==] --[[ # ]] -- ] for", "select('#', 1, 2) == 2"}) {
    CAPTURE(code);
    CHECK(holds(code));
  }
  CHECK(run(R"(local n, format = 0, 1
    for i = 1, (function() do return 2 end end)() do (function() n = n + i end)() end
    while n < 5 do n = n + format end repeat local m = n n = n + 1 until m == 6
    return n)") == Value::of_number(7));
}

TEST_CASE_FIXTURE(Bench, "nothing outside is in reach") {
  for (const std::string name :
       {"io", "os", "debug", "require", "ffi", "jit", "load", "loadstring", "dofile", "getfenv",
        "coroutine", "collectgarbage", "print", "_G"}) {
    CHECK_THROWS_WITH_AS(run("return " + name), Contains("no global"), InputError);
  }
  CHECK(holds("string.dump == nil and ('').dump == nil and getmetatable('') == nil"));
  CHECK(holds("getmetatable(early) == nil"));
  for (const char* code : {"x = 1", "math.pi = 3", "rawset(math, 'pi', 3)", "return 1LL + 1",
                           "return early[0]", "setmetatable(math, {})"}) {
    CAPTURE(code);
    CHECK_THROWS_AS(run(code), InputError);
  }
  CHECK_THROWS_AS(lua.run(nullptr, [&] { lua.load("x", "\x1bLJ\x02"); }), InputError);
}

TEST_CASE_FIXTURE(Bench, "every run ends, and the sandbox still works after it") {
  for (const char* code :
       {"while true do end", "while true do pcall(function() while true do end end) end",
        "while true do pcall(error) end", "local function f() return 1 + f() end f()",
        "local function f() pcall(f) end f()", "local function f() ('a'):gsub('a', f) end f()",
        "local s = 'x' while true do s = s .. s end", "return ('x'):rep(1e10)",
        "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(5e4) .. i end",
        "return ('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40))",
        "return ('a'):rep(5000):find('.-.-.-b')", "table.insert({}, -2e9, 1)",
        "local s = ('x'):rep(2e5) while true do local _ = s:upper() end",
        "local t = {} t[1] = t return t", "return {error}", "return 0 / 0",
        "local t = {} for _ = 1, 40 do t = {t, t} end return t", "return math.random()"}) {
    CAPTURE(code);
    CHECK_THROWS_WITH_AS(run(code), Contains("test.lua:2: "), InputError);
    CHECK(number("1 + 1") == 2);
  }
}

TEST_CASE_FIXTURE(Bench, "results do not depend on addresses or hashes") {
  CHECK(
      run("local s = '' for k in pairs{b = 1, a = 1, 7, [0] = 1, c = 1} do s = s .. k end return s")
          .text == "01abc");
  CHECK(text("tostring({}) .. string.format('%s', error)") == "tablefunction");
  CHECK_THROWS_AS(run("return string.format('%p', {})"), InputError);
  oracle.choice = 2;
  CHECK(number("math.random(5, 9)") == 7);
  CHECK(text("('role:master\\r\\nconnected_slaves:2'):match('connected_slaves:(%d+)')") == "2");
}

TEST_CASE_FIXTURE(Bench, "pcall catches only what was raised") {
  struct Foreign {};
  lua.run(nullptr, [&] {
    lua.push_function([](lua_State*) -> int { throw sim::CapReached("cap"); });
    lua.set_global("cap");
    lua.push_function([](lua_State*) -> int { throw Foreign(); });
    lua.set_global("foreign");
  });
  CHECK_THROWS_WITH_AS(run("pcall(pcall, cap)"), "cap", sim::CapReached);
  CHECK_THROWS_AS(run("xpcall(foreign, type)"), Foreign);
  CHECK_THROWS_WITH_AS(run("pcall(function() return nil + 1 end)"), Contains("test.lua:2: attempt"),
                       InputError);
  CHECK(text("select(2, pcall(error, {err = 'BUSY'})).err") == "BUSY");
  CHECK(text("select(2, xpcall(error, string.upper, 'no', 0))") == "NO");
  CHECK_THROWS_WITH_AS(run("error('no')"), "test.lua:2: no", lua::Raised);
  try {
    throw std::runtime_error("being handled");
  } catch (const std::exception&) {
    CHECK_THROWS_AS(run("return math.floor({})"), InputError);
  }
}

TEST_CASE_FIXTURE(Bench, "tables become equal values whatever built them") {
  const Value expected = Value::of_items({Value::of_number(1)})
                             .set("long name", Value::of_bool(false))
                             .set("a", Value::of_string("x"))
                             .set(Value::of_number(3), Value::of_items());
  CHECK(run("return {1, nil, {}, a = 'x', ['long name'] = false}") == expected);
}
