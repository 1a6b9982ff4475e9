#include "reports/rows.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "tests/unit/reports/sample.hpp"

namespace locksim::test {
namespace {

using reports::Row;

/// Also checks what holds of every folding.
std::vector<Row> rows_of(const Sample& sample, bool verbose = false) {
  const reports::Property property =
      reports::read_document(sample.document()).results[0].properties[0];
  std::vector<Row> rows = reports::fold_trace(property, verbose);
  std::vector<int> seen(property.trace.size());
  for (const Row& row : rows) {
    for (const std::size_t step : row.steps) ++seen[step];
  }
  CHECK(std::ranges::count(seen, 1) == std::ssize(seen));
  CHECK(std::ranges::is_sorted(rows, {}, &Row::anchor));
  CHECK(rows.back().mark == reports::Mark::violation);
  return rows;
}

}  // namespace

TEST_CASE("a broadcast folds, but not the server that differs") {
  const std::vector<Row> rows = rows_of(Sample().overrun());
  REQUIRE(rows.size() == 6);
  CHECK(rows[0].text == "sends SET A to r1-r3");
  CHECK(rows[1].who == "r1,r3");
  CHECK(rows[2].who == "r2");
  CHECK(rows[2].text == "runs SET: nil");
  CHECK(rows[3].text == "gets OK from r1,r3, nil from r2; holds the lock");
}

TEST_CASE("what servers store stands beside what clients believe") {
  const std::vector<Row> rows = rows_of(Sample().overrun());
  CHECK(rows[0].keys == ". . .");
  CHECK(rows[2].keys == "A . A");
  CHECK(rows[2].trusts == "-");
  CHECK(rows[4].trusts == "A");
  CHECK(rows[5].trusts == "A?");
  CHECK(rows[5].gap == "996 ms pass; A's lease ends at 0.900");
}

TEST_CASE("a loop keeps its first and last turn, and any fault within it") {
  Sample sample;
  for (int turn = 0; turn < 20; ++turn) {
    sample.broadcast().now += 100;
    if (turn == 9) sample.add("r1", "stall", "STALLS", {{"fault", "node-stall"}});
  }
  const std::vector<Row> rows = rows_of(sample);
  CHECK(rows.size() == 16);
  CHECK(std::ranges::count(rows, "(the 3 rows above repeat 8 more times)", &Row::text) == 2);
  CHECK(std::ranges::count(rows, "STALLS", &Row::text) == 1);
  CHECK(rows_of(sample, true).size() == 20 * 12 + 2);
}

TEST_CASE("a very long trace keeps its end and says what it leaves out") {
  Sample sample;
  for (sample.now = 0; sample.now < 500; ++sample.now) {
    sample.add("A", "note", "notes", {{"label", "turn " + std::to_string(sample.now)}});
  }
  const std::vector<Row> rows = rows_of(sample);
  CHECK(rows.size() <= 32);
  CHECK(rows[1].text == "(470 steps left out)");
}

}  // namespace locksim::test
