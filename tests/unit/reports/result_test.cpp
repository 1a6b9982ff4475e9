#include "reports/result.hpp"

#include <doctest/doctest.h>

#include "reports/formats/render.hpp"
#include "tests/unit/reports/sample.hpp"

namespace locksim::test {

TEST_CASE("a bad member is named") {
  const std::vector<std::tuple<std::string, Json, const char*>> edits{
      {"/verdict", "fine", "verdict must be one of holds, violated, inconclusive"},
      {"/trace/1/causes", {1}, "trace[1].causes[0] must be an index below 1"},
      {"/trace/1/at_ms", -1, "trace[1].at_ms must be no earlier"},
      {"/trace/1/at_ms", 1e300, "trace[1].at_ms must be a whole number"},
      {"/trace/0/actor", "nobody", "trace[0].actor must be the name of one of the actors"},
      {"/violation/step", 99, "violation.step must be an index"},
      {"/actors/1/name", "A", "actors[1].name must be a name that no other actor has"}};
  for (const auto& edit : edits) {
    Json document = Sample().overrun().document();
    property_in(document)[Json::json_pointer(std::get<0>(edit))] = std::get<1>(edit);
    CHECK_THROWS_WITH_AS(reports::read_document(document), doctest::Contains(std::get<2>(edit)),
                         reports::BadResult);
  }
}

TEST_CASE("whatever stands in any member, a result is refused or drawn") {
  const Json original = Sample().overrun().document();
  const Json leaves = original.flatten();
  const std::vector<Json> strangers{nullptr, "", -1, 0, "r1", Json::array()};
  std::size_t turn = 0;
  std::size_t drawn = 0;
  for (const auto& leaf : leaves.items()) {
    Json document = original;
    document[Json::json_pointer(leaf.key())] = strangers[turn++ % strangers.size()];
    try {
      for (const char* extension : {".txt", ".md", ".dot", ".xml"}) {
        drawn += rendered(extension, document).empty() ? 0 : 1;
      }
    } catch (const reports::BadResult& error) {
      CHECK(doctest::String(error.what()) == doctest::Contains(" must be "));
    }
  }
  CHECK(drawn > 0);
}

}  // namespace locksim::test
