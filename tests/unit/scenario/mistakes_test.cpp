#include <nlohmann/json.hpp>

#include "sim/text/text.hpp"
#include "tests/unit/scenario/support.hpp"

namespace locksim::testing {

TEST_CASE("all of a file's mistakes are reported at once, each with its line") {
  const Names lines = split(refusal(R"({
    "lock": { "recipe": "set-nx-px", "tll": "30s" },
    "network": { "latency": "50ms..1ms" },
    "clients": { "work": 5,
                 "count": 2, "count": 3 // one, two
    },
    "faults": { "puase": {}, "manual-failover": {} }
  })"),
                            '\n');
  const Names wanted{
      R"(test.json:2: lock.tll: unknown parameter for the recipe "set-nx-px". Did you mean "ttl"?)",
      R"(test.json:3: network.latency: "50ms..1ms" is reversed)",
      R"(test.json:4: clients.work: "5" has no unit)",
      "test.json:5: clients.count: this key is given twice",
      R"(test.json:7: faults.puase: unknown fault. Did you mean "pause"?)",
      "test.json:7: faults.manual-failover: this fault needs a replica",
  };
  REQUIRE(lines.size() == wanted.size());
  for (std::size_t i = 0; i < lines.size(); ++i) check_says(lines[i], wanted[i]);
}

TEST_CASE("broken JSON is explained") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "there is no scenario here"},
      {"```json\n" + lease + "\n```", "Markdown fence"},
      {"[]", "a scenario is one JSON object"},
      {"{\n\"a\": [1,\n]}", "test.json:2: a: JSON allows no comma"},
      {"{\n\"a\": 1\n\"b\": 2}", "test.json:3: a comma or a closing bracket is missing"},
      {"{\"a\": {\"b\": \"/*\", // one, two\n/* , */ }}", "test.json:1: a: JSON allows no comma"},
      {"{\n\"a\" 1}", "test.json:2: a colon is missing"},
      {"{\n\"a\": \"c:\\dir\"}",
       "test.json:2: a string is not closed, or holds a tab or a lone backslash"},
      {"{\n\"a\": 1e999}", R"(test.json:2: ""a": 1e999}" is not JSON)"},
      {"{} /* ", "a comment is never closed"},
      {"{'a': 1}", "straight double quotes"},
      {"{\"ttl\": 30s}", "straight double quotes"},
      {"{\"unexpected '}'; expected string, UTF-8\n", "a string is not closed"},
      {"{\"a\": \"b\n}", "a string is not closed"},
      {"{\"a\": \"caf\xe9\"}", "Save the file as UTF-8"},
      {std::string("\xff\xfe{\0}\0", 6), "Save the file as UTF-8"},
      {lease + std::string("\0x", 2), "Save the file as UTF-8"},
      {"{\"a\": {", "ends early"},
      {lease + lease, "more after the closing brace"},
      {R"({"format": 1, "results": []})", "locksim replay"},
  };
  for (const auto& example : cases) check_says(refusal(example.first), example.second);
}

TEST_CASE("a wrong setting is refused with its remedy") {
  const std::vector<std::pair<Names, std::string>> cases{
      {{"clients.work=null"}, "clients.work: this is required"},
      {{"lock=redlock"}, R"(must be an object, such as { "recipe")"},
      {{"lock.recipe=redlok"}, R"(Did you mean "redlock"?)"},
      {{"lock.recipe=mine.lua"}, "no other may be read"},
      {{"lock.ttl"}, "not FIELD=VALUE"},
      {{"lock.recipe.x=1"}, "holds one value"},
      {{"name=\xff"}, "not UTF-8"},
      {{"work=5s"}, R"(It belongs in "clients")"},
      {{"pause.up_to=5s"}, R"(It belongs in "faults")"},
      {{"deployment.kind=sentinal"}, R"(Did you mean "sentinel"?)"},
      {{"deployment.replicas=2"}, "does nothing in a deployment of kind single"},
      {{"deployment.kind=managed"}, "deployment.failover_time: a managed deployment requires this"},
      {{"lock.recipe=etcd", "deployment.kind=single"}, "does not run on single"},
      {{"lock.recipe=etcd", "faults.node-crash.max=1"}, "strikes Redis servers"},
      {{"lock.recipe=etcd", "properties=owner-release"}, "cannot be judged"},
      {{"expect.no-oversell=holds"}, "cannot be judged"},
      {{"expect.availability=fails"}, "holds, violated"},
      {{"properties=[]"}, "this list is empty"},
      {{"faults.pause.max=2"}, "faults.pause.up_to: this is required"},
      {{"faults.eviction.on=A"}, R"(eviction cannot strike "A")"},
      {{"faults.eviction.on=replicas"}, R"("replicas" is unknown)"},
      {{R"(faults={"eviction": null})"}, "must be an object"},
      {{"clients.count=2", "clients.processes=3"}, "more processes than clients"},
      {{"clients.keys=a,a"}, "listed twice"},
      {{"clients.timeout=0"}, "Use 1ms or more"},
  };
  for (const auto& example : cases) check_says(refusal(lease, example.first), example.second);
  check_says(
      refusal(
          R"({"lock": {"recipe": "none"}, "clients": {"work": 0}, "properties": ["availability"],
                         "expect": {"mutual-exclusion": "violated"}})"),
      "would never be checked");
}

TEST_CASE("input past a limit is refused") {
  check_says(refusal(lease, {"clients.count=1001"}), "Use 1 to 1000");
  check_says(refusal(lease, {"clients.count=4294967298"}), "Use 1 to 1000");
  check_says(refusal(lease, {"clients.count=600", "clients.1.count=600", "clients.work=1s"}),
             "1000 clients together");
  check_says(refusal(lease, {"lock.recipe=redlock", "deployment.nodes=16"}), "Use 1 to 15");
  check_says(refusal(lease, {"clients.keys=a,b,c,d,e,f,g,h,i"}), "The limit is 8");
  check_says(refusal(lease, {"faults.eviction.max=101"}), "Use 0 to 100");
  std::string entries = "{}";
  for (int i = 0; i < 32; ++i) entries += ",{}";
  check_says(refusal(lease, {"faults.eviction=[" + entries + "]"}), "more than 32 entries");
  check_says(refusal(std::string(100'000, '[')), "nested more than");
  check_says(refusal(lease + std::string(largest_input_file, ' ')), "larger than 1 MiB");
}

TEST_CASE("a message holds no control character from the file") {
  const std::string message =
      refusal(R"({"\u001b[2J": 1, "lock": {"recipe": "\u001b]0;x\u0007"}})");
  check_says(message, R"(\x1b[2J: unknown field)");
  CHECK(message.find('\x1b') == std::string::npos);
}

TEST_CASE("a damaged saved scenario is refused") {
  const auto refusal_of_saved = [](const std::string& text) {
    return error_of([&] { load_saved_scenario(nlohmann::ordered_json::parse(text), "r.json"); });
  };
  check_says(refusal_of_saved("3"), "no Lua sources");
  check_says(refusal_of_saved(R"({"files": {"a.lua": 1}})"), "is not text");
  check_says(refusal_of_saved(R"({"files": {}, "name": [[[[[[[[1]]]]]]]]})"), "nested too deep");
}

}  // namespace locksim::testing
