#include "models/builtin_files.hpp"
#include "tests/unit/program/bench.hpp"

using namespace locksim;
using doctest::Contains;

namespace {

Declaration declare_text(const std::string& text, const Settings& given = {}) {
  SourceFiles files{{"mine.lua", text}};
  return declare(ProgramRole::recipe, "mine.lua", given, files, nullptr);
}

}  // namespace

TEST_CASE("every built-in program has help for itself and its parameters") {
  for (const auto& entry : builtin_lua_files()) {
    const std::string file(entry.first);
    const bool recipe = file.starts_with("locks/");
    if ((!recipe && !file.starts_with("workloads/")) || file.find('/') != file.rfind('/')) continue;
    CAPTURE(file);
    SourceFiles files;
    const Declaration declaration =
        declare(recipe ? ProgramRole::recipe : ProgramRole::workload, file, {}, files, nullptr);
    CHECK_FALSE(declaration.help.empty());
    for (const Parameter& parameter : declaration.parameters) CHECK_FALSE(parameter.help.empty());
  }
}

TEST_CASE("parameters are inherited, given or derived") {
  const std::string text =
      R"(recipe { extends = "watchdog", ttl = "10s", tries = 3, wait = "1s..2s",
    half = { derive = "renew_every / 2" }, limit = { kind = "duration" }, safe = false,
    style = { default = "a", options = { "a", "b" } }, clients = { timeout = "3s" } })";
  const Declaration declaration = declare_text(text);
  CHECK(declaration.settings == Settings{{"ttl", 10000.0},
                                         {"renew_every", 3333.0},
                                         {"half", 1666.0},
                                         {"tries", 3.0},
                                         {"wait", Range{1000, 2000}},
                                         {"safe", false},
                                         {"style", "a"}});
  CHECK(declaration.client_defaults == Settings{{"timeout", 3000.0}});
  CHECK(declaration.parameters.at(0).help == "How long the key lives");
  CHECK(declaration.parameters.at(1).default_text == "ttl / 3");
  CHECK(declare_text(text, {{"ttl", 600.0}}).settings.at("half") == Setting(100.0));
}

TEST_CASE("files beside a recipe are loaded and kept") {
  SourceFiles files{
      {"dir/mine.lua", "recipe { extends = 'base.lua' } local text = script('s.lua')"}};
  const FileLoader loader = [](const std::string& name) -> std::optional<std::string> {
    if (name == "dir/base.lua") return "recipe { extends = 'set-nx-px', n = include('n.lua') }";
    return name == "dir/n.lua" ? "return 4" : "return assert(1)";
  };
  const Declaration declaration = declare(ProgramRole::recipe, "dir/mine.lua", {}, files, loader);
  CHECK(declaration.settings.at("n") == Setting(4.0));
  CHECK(declaration.properties.empty());
  CHECK(files.size() == 5);
}

TEST_CASE("assertions applies only if a method can call assert") {
  const std::pair<std::string, bool> cases[] = {
      {"function Lock:acquire() assert(self.key) end", true},
      {"\r\n\r\n\n\r\rfunction Lock:acquire()\r\nassert(1)\r\nend", true},
      {"local must = assert\nfunction Lock:acquire() must(1) end", true},
      {"local function must(x) assert(x) end\nfunction Lock:acquire() must(1) end", true},
      {"local checks = include('checks.lua')\nfunction Lock:acquire() checks.must(1) end", true},
      {"include('checks.lua')", false},
      {"assert(1)\r\nfunction Lock:acquire() end\r\nassert(2)", false},
      {"function Lock:acquire() -- assert\nend", false},
      {"function Lock:acquire() redis.eval([[assert(1)]], {}) note('assert') end", false},
      {"function Lock:acquire() local asserted = 1 end", false},
  };
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    SourceFiles files{{"mine.lua", "local Lock = recipe { extends = 'none' }\n" + entry.first},
                      {"checks.lua", "return { must = function(x) assert(x) end }"}};
    CHECK(declare(ProgramRole::recipe, "mine.lua", {}, files, nullptr).properties ==
          (entry.second ? test::Lines{"assertions"} : test::Lines{}));
  }
}

TEST_CASE("a mistake at the top level names its place") {
  const std::pair<std::string, const char*> cases[] = {
      {"assert(false, 'too short')", "mine.lua:1: too short"},
      {"local x = = 1", "mine.lua:1: "},
      {"return 1", "declares no recipe"},
      {"workload {}", "declares no recipe"},
      {"recipe {}", "mine.lua:1: the method `acquire` is missing"},
      {"recipe { extends = 'redlok' }", "Did you mean \"redlock\""},
      {"recipe { extends = 'mine.lua' }", "loading itself"},
      {"recipe { extends = 'redlock', ttl = 5 }", "mine.lua:1: ttl: "},
      {"recipe { extends = 'redlock', deployment = 'etc' }", "mine.lua:1: deployment: "},
      {"recipe { extends = 'redlock', a = { derive = 'a' } }", "mine.lua:1: a: "},
      {"recipe { extends = 'redlock', a = { defualt = 1 } }", "mine.lua:1: a has a field"},
      {"recipe { extends = 'none', a = { derive = 5 } }", "mine.lua:1: a: derive must be"},
      {"recipe { extends = 'none', a = { default = 1, derive = '2' } }", "mine.lua:1: a has both"},
      {"recipe { extends = 'none', a = { default = 1.5, kind = 'integer' } }", "mine.lua:1: a: "},
      {"recipe { extends = 'none', a = { kind = 'text', options = { 'x' } } }", "only a choice"},
      {"recipe { extends = 'none', clients = { '3s' } }", "mine.lua:1: clients: "},
      {"recipe { extends = 'none', properties = { a = true } }", "mine.lua:1: properties: "},
      {"recipe { starts_by_wall_clock = true }", "belongs in a workload"},
      {"workload { deployment = 'etcd' }", "belongs in a recipe"},
      {"script('absent.lua')", "mine.lua:1: cannot load"},
      {"redis.call('PING')", "mine.lua:1: this cannot be done here"},
      {"while true do end", "mine.lua:1: one step takes over"},
  };
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    CHECK_THROWS_WITH_AS(declare_text(entry.first), Contains(entry.second), InputError);
  }
}
