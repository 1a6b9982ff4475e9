#include "sim/text/duration.hpp"

#include <rapidcheck.h>

#include "sim/text/text.hpp"
#include "tests/unit/scenario/support.hpp"

namespace locksim::testing {

TEST_CASE("a duration may be spelled in many ways") {
  for (const char* text : {"30s", "30 s", "30S", "0.5m", ".5m", " 30s ", "30000ms", "30\u00A0s",
                           "30 seconds", "30.000s", "29s1000ms"}) {
    CAPTURE(text);
    CHECK(parse_duration(text) == 30'000);
  }
  CHECK(parse_duration("0") == 0);
  CHECK(parse_duration("1m 30s") == 90'000);
  CHECK(parse_duration("1.001s") == 1001);
  CHECK(parse_duration("24h") == sim::longest_duration);
  CHECK(parse_range("0 .. 5s") == Range{0, 5000});
  CHECK(parse_range("1.5s") == Range{1500, 1500});
}

TEST_CASE("a doubtful duration is refused with its remedy") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"30", R"(Did you mean "30ms" or "30s"?)"},
      {"1..5s", R"("1" has no unit)"},
      {"0.5ms", "fraction of a millisecond"},
      {"1.0000000000001s", "fraction of a millisecond"},
      {"5s..1s", R"(shorter end first: "1s..5s")"},
      {"-1s", "negative"},
      {"86400001ms", "The limit is 24h"},
      {"18446744073709551617ms", "The limit is 24h"},
      {"99999999999999999999999d", "The limit is 24h"},
      {"1,5s", "not a duration"},
      {"1e3ms", "not a duration"},
      {"1s 5s", "not a duration"},
      {"1m30", "not a duration"},
      {"", "not a duration"},
      {"1s-5s", "not a range"},
      {"0...5s", "not a range"},
      {"1s..", "not a range"},
  };
  for (const auto& example : cases)
    check_says(error_of([&] { parse_range(example.first); }), example.second);
  check_says(error_of([] { parse_duration("0..5s"); }), "Give one duration");
}

TEST_CASE("rates and counts") {
  CHECK(parse_rate("1%") == 0.01);
  CHECK(parse_rate("200 ppm") == 0.0002);
  CHECK(format_rate(0.1) == "10%");
  CHECK(format_rate(0) == "0%");
  check_says(error_of([] { parse_rate("0.01"); }), "not a rate");
  CHECK(parse_count(" 2.0") == 2);
  check_says(error_of([] { parse_count("2.5"); }), "not a whole number");
}

TEST_CASE("what is formatted parses to the same value") {
  CHECK(format_range({0, 24'951}) == "0..24.951s");
  CHECK(rc::check([] {
    const Millis low = *rc::gen::resize(100, rc::gen::inRange<Millis>(0, sim::longest_duration));
    const Millis high = *rc::gen::inRange<Millis>(low, sim::longest_duration + 1);
    RC_ASSERT(parse_range(format_range({low, high})) == (Range{low, high}));
    const double rate = parse_rate(std::to_string(low % 990'000) + ".01ppm");
    RC_ASSERT(parse_rate(format_rate(rate)) == rate);
  }));
}

TEST_CASE("users' text cannot steer a terminal") {
  CHECK(printable("a\x1b[2J\n\xff") == R"(a\x1b[2J\n\xff)");
  CHECK(printable("\u202E\u009B") == R"(\u202e\x9b)");
  CHECK(printable("é锁") == "é锁");
  CHECK(in_quotes(std::string(1000, 'x')).size() < 70);
}

TEST_CASE("the nearest name is suggested, or else all of them") {
  const Names valid{"ttl", "renew_every"};
  CHECK(suggestion("tll", valid) == R"(Did you mean "ttl"?)");
  CHECK(suggestion("renewEvery", valid) == R"(Did you mean "renew_every"?)");
  CHECK(suggestion("renew", valid) == R"(Did you mean "renew_every"?)");
  CHECK(suggestion("colour", valid) == "Use one of: ttl, renew_every.");
}

}  // namespace locksim::testing
