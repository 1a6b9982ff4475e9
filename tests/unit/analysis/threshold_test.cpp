#include "analysis/margins/threshold.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>

using namespace locksim::analysis;

namespace {

Answer holds_if(bool safe) { return safe ? Answer::holds : Answer::violated; }

}  // namespace

TEST_CASE("a threshold is exact in few checks, in either direction and whatever the hints say") {
  CHECK(rc::check([] {
    const std::int64_t top = *rc::gen::resize(100, rc::gen::inRange(1, 100'000));
    const std::int64_t edge = *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, top + 2));
    const std::int64_t sign = *rc::gen::element(1, -1);
    const std::int64_t slack = *rc::gen::element(0, 1, 2, 50, 100'000, -7);
    int checks = 0;
    const Threshold found = find_threshold(0, sign * top, [&](std::int64_t value) {
      ++checks;
      RC_ASSERT(sign * value >= 0 && sign * value <= top);
      return Sample{holds_if(sign * value < edge), value - sign * slack};
    });
    RC_ASSERT(found.holds == (edge == 0 ? std::nullopt : std::optional(sign * (edge - 1))));
    RC_ASSERT(found.violated == (edge > top ? std::nullopt : std::optional(sign * edge)));
    RC_ASSERT(checks <= 50);
  }));
}

TEST_CASE("a good hint costs one proof") {
  const Threshold found = find_threshold(1, 300'000, [](std::int64_t value) {
    return Sample{holds_if(value < 24'951), 24'951};
  });
  CHECK(found.checked == std::map<std::int64_t, Answer>{{24'950, Answer::holds},
                                                        {24'951, Answer::violated},
                                                        {300'000, Answer::violated}});
}

TEST_CASE("values without a verdict are on neither side") {
  const Threshold found = find_threshold(1, 1000, [](std::int64_t value) {
    return Sample{value > 400 && value < 450 ? Answer::unknown : holds_if(value <= 400)};
  });
  CHECK(found.holds == 400);
  CHECK(found.violated == 450);
}

TEST_CASE("a limit ends the search with what is known") {
  int checks = 0;
  const Threshold found = find_threshold(1, 1000, [&](std::int64_t) {
    return Sample{++checks == 1 ? Answer::violated : Answer::stop};
  });
  CHECK(checks == 2);
  CHECK(found.stopped);
  CHECK(found.violated == 1000);
  CHECK_FALSE(found.holds);
}

TEST_CASE("a change that is found lies between neighbours, even if the verdict is not monotonic") {
  CHECK(rc::check([] {
    const auto number = rc::gen::resize(100, rc::gen::inRange<std::int64_t>(1, 5000));
    const std::int64_t start = *number;
    const std::int64_t period = *number;
    const auto safe = [&](std::int64_t value) { return value / period % 2 == 0; };
    const Threshold found = find_change(
        start, 1, 5000, [&](std::int64_t value) { return Sample{holds_if(safe(value))}; });
    RC_ASSERT(!found.holds || safe(*found.holds));
    RC_ASSERT(!found.violated || !safe(*found.violated));
    if (found.holds && found.violated) RC_ASSERT(std::abs(*found.holds - *found.violated) == 1);
  }));
}
