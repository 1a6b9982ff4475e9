#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "reports/formats/render.hpp"
#include "reports/text.hpp"
#include "tests/unit/reports/sample.hpp"

namespace locksim::test {
namespace {

using doctest::Contains;

doctest::String drawn(const char* extension, const Json& document,
                      const reports::Options& options = {}) {
  return rendered(extension, document, options).c_str();
}

/// A violation that was expected, one that was not, a proof, a limit and a bad file.
Json mixed_suite() {
  Json document = Sample("Known").overrun().document();
  property_in(document)["expected"] = "violated";
  Json& results = document["results"];
  results.push_back(Sample("New").overrun().document()["results"][0]);
  results.push_back(
      {{"name", "sound"}, {"properties", {{"availability", {{"verdict", "holds"}}}}}});
  results.push_back(
      {{"name", "large"},
       {"properties",
        {{"availability", {{"verdict", "inconclusive"}, {"summary", "Out of time."}}}}}});
  results.push_back({{"file", "typo.json"}, {"error", "typo.json: no such field"}});
  return document;
}

}  // namespace

TEST_CASE("the terminal puts verdict, cause and assumptions before the trace") {
  CHECK(rendered(".txt", Sample().overrun().document(),
                 {.replay_command = "locksim replay r.json"}) == R"(Sample of A

VIOLATED mutual-exclusion
A broke it.
Cause: A paused.
Assumed (* by default):
  lock     ttl=30s*
  clients  name=A

#  time(s)  who    event                                           keys   trusts
1    0.000  A      sends SET A to r1-r3                            . . .  -
2    0.001  r1,r3  runs SET: OK                                    A . A  -
3    0.001  r2     runs SET: nil                                   A . A  -
4    0.004  A      gets OK from r1,r3, nil from r2;                A . A  A
                   holds the lock
5 !  0.004  A      PAUSES                                          A . A  A
            ~~~ 996 ms pass; A's lease ends at 0.900
6 X  1.000  A      breaks it                                       A . A  A?

! fault   X violation   keys: whose lock r1-r3 store
trusts: who acts as the holder   ?: its lease is over

Searched 1,234 states.
Replay: locksim replay r.json
)");
}

TEST_CASE("a proof shows its bounds, its defaults and what was not tried") {
  Json document = Sample().document();
  property_in(document) = {{"verdict", "holds"},
                           {"summary", "Holds for 2 clients."},
                           {"faults_never_struck", {"eviction"}}};
  for (const char* extension : {".txt", ".md"}) {
    for (const char* part :
         {"Holds for 2 clients.", "ttl=30s", "partition", "eviction", "1,234 states"}) {
      CHECK(drawn(extension, document) == Contains(part));
    }
  }
}

TEST_CASE("of several files, only a surprise is told in full") {
  for (const char* extension : {".txt", ".md"}) {
    const auto text = drawn(extension, mixed_suite());
    CHECK(text == Contains("New paused."));
    CHECK(text != Contains("Known paused."));
    CHECK(text == Contains("Out of time."));
    CHECK(text == Contains("no such field"));
    CHECK(text ==
          Contains("5 scenarios: 2 verdicts as expected, 1 not, 1 inconclusive; 1 file in error."));
  }
}

TEST_CASE("JUnit fails what fails the command") {
  Json document = mixed_suite();
  CHECK(drawn(".xml", document) == Contains(R"(tests="5" failures="1" errors="2" skipped="0")"));
  document["command"] = "margins";
  CHECK(drawn(".xml", document) == Contains(R"(tests="5" failures="0" errors="2" skipped="0")"));
  document["command"] = "simulate";
  document["results"][3]["properties"]["availability"]["reason"] = "only-simulated";
  CHECK(drawn(".xml", document) == Contains(R"(tests="5" failures="1" errors="1" skipped="1")"));
}

TEST_CASE("margins and fixes are shown, and so is the lack of a fix") {
  Json document = Sample().overrun().document();
  document["command"] = "margins";
  property_in(document)["margins"]["faults.pause.up_to"] = {{"holds_ms", 24'950},
                                                            {"violated_ms", 24'951}};
  property_in(document)["fixes"] = Json::array();
  for (const char* extension : {".txt", ".md", ".xml"}) {
    CHECK(drawn(extension, document) == Contains("holds at 24.950 s; violated at 24.951 s"));
    CHECK(drawn(extension, document) == Contains("None of the changes"));
  }
  property_in(document)["fixes"] = {{{"set", {"lock.ttl=36s"}}, {"text", "A longer TTL."}}};
  CHECK(drawn(".txt", document) == Contains("--set lock.ttl=36s"));
}

TEST_CASE("a wide comparison comes in pieces that fit, and loses no cell") {
  Json document = Sample().overrun().document();
  Json row{{"design", "Redlock"}, {"property", "mutual-exclusion"}};
  for (int column = 0; column < 12; ++column) {
    document["comparison"]["columns"].push_back("fault " + std::to_string(column));
    row["cells"].push_back({{"verdict", "violated"},
                            {"text", "survives " + std::to_string(column) + " s"},
                            {"result", 0}});
  }
  document["comparison"]["rows"] = {row};
  for (const std::string& line : split(rendered(".txt", document), '\n')) CHECK(line.size() <= 80);
  for (const Json& cell : row["cells"]) {
    for (const char* extension : {".txt", ".md", ".xml"}) {
      CHECK(drawn(extension, document) == Contains(cell["text"].get<std::string>().c_str()));
    }
  }
}

TEST_CASE("awkward names stay text") {
  const Json document = Sample("<b>\"`|\x1b[2J\n锁").overrun().document();
  for (const char* extension : {".txt", ".md", ".dot", ".xml"}) {
    CAPTURE(extension);
    CHECK(drawn(extension, document) != Contains("\x1b"));
    CHECK(drawn(extension, document) != Contains("\n锁"));
    CHECK(drawn(extension, document) == Contains("锁"));
  }
  CHECK(drawn(".md", document) != Contains("<b>"));
  CHECK(drawn(".xml", document) != Contains("<b>"));
  CHECK(drawn(".txt", document, {.colour = true}) != Contains("\x1b[2J"));
}

TEST_CASE("Chinese names keep the columns of a trace in line") {
  std::set<int> starts;
  for (const std::string& line :
       split(rendered(".txt", Sample("订单").overrun().document()), '\n')) {
    CHECK(reports::display_width(line) <= 80);
    for (const char* cell : {"  keys  ", "  订单 . 订单", "  .    . .  "}) {
      if (line.find(cell) != std::string::npos)
        starts.insert(reports::display_width(line.substr(0, line.find(cell))));
    }
  }
  CHECK(starts.size() == 1);
}

TEST_CASE("an unknown extension names the known ones") {
  CHECK_THROWS_WITH(reports::render(".pdf", {}), Contains(".md"));
}

}  // namespace locksim::test
