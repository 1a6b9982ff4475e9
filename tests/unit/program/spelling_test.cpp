// What a program can and cannot learn about the text of a token.

#include <fmt/format.h>

#include <random>

#include "models/lua/sandbox.hpp"
#include "tests/unit/program/bench.hpp"

using namespace locksim;
using namespace locksim::test;
using doctest::Contains;

namespace {

const std::string two_tokens =
    "local a, b = unique(), unique() local owner = 'job:' .. a .. ':' .. b ";

/// What `code` returns for these strings as `a` and `b`; nothing if it is refused.
std::optional<Value> evaluate_with(lua::Sandbox& lua, const std::string& code,
                                   const Lines& tokens) {
  Value result;
  try {
    lua.run(nullptr, [&] {
      lua.load("test.lua", "local a, b = ... " + code);
      for (const std::string& token : tokens) lua.push_string(token);
      lua.call(2, 1);
      result = lua.to_value(-1);
    });
  } catch (const InputError&) {
    return std::nullopt;
  }
  return result;
}

Value spelled(Value value, const Lines& tokens) {
  value.text = spell_out(
      value.text, [&](Atom atom) { return tokens.at(atom.number); }, nullptr);
  for (Value& item : value.items) item = spelled(item, tokens);
  return value;
}

}  // namespace

TEST_CASE_FIXTURE(Client, "what is right for any token works") {
  for (const char* condition : {
           "#a > 0 and #a ~= 0 and owner:len() >= 7 and #a == #a and #owner > #a",
           "owner:sub(1, 4) == 'job:' and owner:sub(5) == a .. ':' .. b",
           "owner:sub(5, 4 + #a) == a and owner:sub(-#b) == b and (a .. ':w'):sub(-2) == ':w'",
           "(a .. ':w'):sub(1, -3) == a and owner:byte() == 106 and a:sub(1) == a",
           "owner:match('^job:([^:]+):') == a and owner:match('([^:]*)$') == b",
           "select(2, owner:match('^(.*):(.-)$')) == b and (a .. ' 1'):match('%S+') == a",
           "(a .. ':12'):match(':(%d+)$') == '12' and not owner:find('^lock:')",
           "owner:sub(owner:find(':', 5, true) + 1) == b and owner:find(a, 1, true) == 5",
           "owner:sub(owner:match('^.*():') + 1) == b and not a:find(b, 1, true)",
           "owner:gsub('^job:', '') == a .. ':' .. b and select(2, owner:gsub(':', '|')) == 2",
           "owner:sub(1, 4 + #b) ~= 'job:' .. b and a ~= owner:sub(-#a) and a:sub(1, 5) ~= 'read:'",
           "(a .. ':w:' .. b):sub(-3) ~= ':w:' and a:sub(1, 2) ~= nil and a:sub(1, 2) ~= 12",
           "owner:gmatch('[^:]+')() == 'job' and a:rep(2) == a .. a",
           "('%s/%q'):format(a, b) == a .. '/\"' .. b .. '\"' and tonumber(owner) == nil",
       }) {
    CAPTURE(condition);
    load_acquire(two_tokens + fmt::format("note({})", condition));
    CHECK(notes() == Lines{"true"});
  }
}

TEST_CASE_FIXTURE(Client, "what depends on a token's text is refused with its line") {
  for (const char* use : {"#a == 36",
                          "#a < 100",
                          "#a == #b",
                          "a:len() * 2",
                          "'' .. #a",
                          "({ [36] = 1 })[#a]",
                          "math.min(#a, 8)",
                          "bit.band(#a, 1)",
                          "('x'):rep(#a)",
                          "redis.call('GET', #a)",
                          "a:byte()",
                          "owner:byte(1, -1)",
                          "a:find('-')",
                          "a:find('-', 1, true)",
                          "a:find('%d')",
                          "owner:find(':', 6)",
                          "(a .. ':'):find(':') == 37",
                          "a:match('^.')",
                          "a:match('^%w+$')",
                          "a:match('%W')",
                          "(a .. '-1'):match('^(.-)%-')",
                          "(a .. '1'):match('%d+$')",
                          "owner:find(a)",
                          "a:gsub('.', '')",
                          "a:gsub('', '')",
                          "a:gmatch('..')",
                          "owner:gmatch('():')",
                          "a:match('%f[%a]')",
                          "a:upper()",
                          "a:lower()",
                          "a:reverse()",
                          "('%.8s'):format(a)",
                          "('%40s'):format(a)",
                          "tonumber(a)",
                          "tonumber(a, 16)",
                          "tonumber('1' .. a)"}) {
    CAPTURE(use);
    load_acquire(two_tokens + fmt::format("local _ = {}", use));
    CHECK_THROWS_WITH_AS(run(), Contains("mine.lua:3: "), InputError);
    CHECK_THROWS_WITH_AS(run(), Contains("letters of a token"), InputError);
  }
  load_acquire(two_tokens + "for _ = 1, #a do end");
  CHECK_THROWS_WITH_AS(run(), Contains("letters of a token"), InputError);
}

TEST_CASE_FIXTURE(Client, "a cut into a token is refused with its line once the part is used") {
  for (const char* cut : {"a:sub(1, 36)", "a:sub(2)", "a:sub(-1)", "owner:sub(1, 40)",
                          "owner:sub(5, 4 + #b)", "('abc'):sub(#a)"}) {
    for (const char* use : {"part .. ''",
                            "#part",
                            "part:len()",
                            "type(part)",
                            "tostring(part)",
                            "tonumber(part)",
                            "part + 1",
                            "part < 'x'",
                            "'x' < part",
                            "({})[part]",
                            "{ [part] = 1 }",
                            "rawequal(part, a)",
                            "part == ''",
                            "'' ~= part",
                            "part == b:sub(1, 2)",
                            "string.rep(part, 2)",
                            "a:find(part, 1, true)",
                            "table.concat { part }",
                            "('%s'):format(part)",
                            "select(part)",
                            "redis.call('GET', part)",
                            "note(part)",
                            "error(part)"}) {
      CAPTURE(cut);
      CAPTURE(use);
      load_acquire(two_tokens + fmt::format("local part = {}\nlocal _ = {}", cut, use));
      CHECK_THROWS_WITH_AS(run(), Contains("mine.lua:3: cutting this string here"), InputError);
    }
  }
  for (const char* test : {"a:sub(1, 36) == a", "a:sub(1, 4) == 'read'", "owner:sub(-36) == b"}) {
    CAPTURE(test);
    load_acquire(two_tokens + fmt::format("note({})", test));
    CHECK_THROWS_WITH_AS(run(), Contains("letters of a token"), InputError);
  }
}

TEST_CASE_FIXTURE(Client, "the length of a token in a reply is above zero, and otherwise unknown") {
  load_acquire("local n = redis.call('STRLEN', self.key) note(n > 0) note(n == 36)");
  replies = {unknown_length()};
  CHECK_THROWS_WITH_AS(run(), Contains("mine.lua:3: this use of a string's length"), InputError);
  load_acquire("redis.call('APPEND', 'log', unique()) note(redis.call('STRLEN', 'log') > 0)");
  replies = {unknown_length(), unknown_length()};
  CHECK(notes() == Lines{"true"});
}

TEST_CASE("whatever is not refused agrees with real tokens") {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
  const auto any = [&](const Lines& options) { return options[random() % options.size()]; };
  const Lines marks{mark({AtomKind::token, 0}), mark({AtomKind::token, 1})};
  lua::Sandbox lua;
  int accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string subject = "''";
    std::string pattern = any({"", "", "^"});
    for (auto pieces = 1 + random() % 4; pieces > 0; --pieces) {
      subject += " .. " + any({"a", "b", "':'", "':'", "'x'", "'-'", "'7'", "' '"});
    }
    for (auto items = 1 + random() % 3; items > 0; --items) {
      const std::string item =
          any({".", ":", "x", "%-", "%d", "%S", "%s", "%w", "%p", "[^:]", "[0-9:]"}) +
          any({"", "", "*", "+", "-", "?"});
      pattern += random() % 2 == 0 ? item : "(" + item + ")";
    }
    const Lines positions{"1", "2", "0", "-1", "-2", "3", "#a", "#a + 1", "-#b", "#s - 1"};
    const std::string code =
        fmt::format("local s, p, i, j = {}, '{}{}' i, j = {}, {} {}", subject, pattern,
                    any({"", "$"}), any(positions), any(positions),
                    any({"return { s:match(p) }", "return { s:match(p, i) }",
                         "return { s:gsub(p, '<%0>') }", "return s:sub(i, j)",
                         "local x, y = s:find(p) return x and { s:sub(1, x - 1), s:sub(y + 1) }",
                         "return { i < j, i == j }", "return { s:byte(i, j) }",
                         "return { s:sub(i, j) == '=:', ': ' == s:sub(i, j), s:sub(1, j) == ':9' }",
                         "local t = {} for m in s:gmatch(p) do t[#t + 1] = m end return t"}));
    const auto symbolic = evaluate_with(lua, code, marks);
    if (!symbolic) continue;
    ++accepted;
    CAPTURE(code);
    for (const Lines& real :
         {Lines{"7", "x"}, Lines{"x-7", "-"}, Lines{"9f1c-4b2e-x7", "Qk+/7w=="}}) {
      CHECK(evaluate_with(lua, code, real) == spelled(*symbolic, real));
    }
  }
  CHECK(accepted > 2000);
}
