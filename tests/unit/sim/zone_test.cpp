#include "sim/zone.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "sim/zone_sums.hpp"

// Each operation is checked against the set of whole-number points that a zone stands for.

namespace locksim::sim {
namespace {

using Point = std::vector<Millis>;  // Instant 0 is at zero.
using Points = std::set<Point>;

constexpr Millis reach = 4;
constexpr Instant instants = 4;

int between(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }
Instant any_instant() { return between(0, instants - 1); }

struct Stored {
  explicit Stored(const Zone& zone) {
    std::vector<Instant> all(zone.size());
    std::iota(all.begin(), all.end(), 0);
    view = zone.project(all, cells);
  }
  std::vector<Bound> cells;
  ZoneView view;
};

void collect(const Zone& zone, Point& point, Points& points) {
  const auto next = static_cast<Instant>(point.size());
  if (next == zone.size()) return void(points.insert(point));
  for (Millis time = -3 * reach; time <= 3 * reach; ++time) {
    bool fits = next > 0 || time == 0;
    for (Instant i = 0; i < next; ++i) {
      fits = fits && time - point[i] <= zone.at(next, i) && point[i] - time <= zone.at(i, next);
    }
    point.push_back(time);
    if (fits) collect(zone, point, points);
    point.pop_back();
  }
}

Points points_of(const Zone& zone) {
  Points points;
  Point point;
  collect(zone, point, points);
  return points;
}

Points where(Points points, const auto& test) {
  std::erase_if(points, [&](const Point& point) { return !test(point); });
  return points;
}

bool is_tight(const Zone& zone) {
  const Points points = points_of(zone);
  for (Instant i = 0; i < zone.size(); ++i) {
    for (Instant j = 0; j < zone.size(); ++j) {
      if (where(points, [&](const Point& p) { return p[i] - p[j] == zone.at(i, j); }).empty())
        return false;
    }
  }
  return true;
}

void cut_randomly(Zone& zone, int cuts) {
  for (; cuts > 0; --cuts) zone.constrain(any_instant(), any_instant(), between(-2, reach));
}

Zone any_zone() {
  const Bound zero = 0;
  Zone zone({&zero, 1});
  while (zone.size() < instants) {
    const Millis low = between(-1, 2);
    zone.add(0, {low, low + between(0, reach - 1)});
  }
  cut_randomly(zone, between(0, 3));
  return zone;
}

Sum any_balanced_sum() {
  Sum sum = between(-6, 6);
  for (int pairs = between(1, 2); pairs > 0; --pairs) {
    sum = sum + Sum::of_instant(any_instant()) - Sum::of_instant(any_instant());
  }
  return sum;
}

double value_of(const Sum& sum, const Point& point) {
  double total = sum.constant;
  for (const Summand& part : sum.parts)
    total += part.weight * static_cast<double>(point[part.variable]);
  return total;
}

}  // namespace

TEST_CASE("a constraint keeps exactly the points that meet it") {
  CHECK(rc::check([] {
    Zone zone = any_zone();
    const Instant left = any_instant();
    const Instant right = any_instant();
    const Millis limit = between(-reach, reach);
    const Points wanted =
        where(points_of(zone), [&](const Point& p) { return p[left] - p[right] <= limit; });
    RC_ASSERT(zone.constrain(left, right, limit) == !wanted.empty());
    if (!wanted.empty()) RC_ASSERT(points_of(zone) == wanted && is_tight(zone));
  }));
}

TEST_CASE("a new instant takes every delay from every point") {
  CHECK(rc::check([] {
    Zone zone = any_zone();
    const Instant from = any_instant();
    const Range delay{between(0, 2), between(2, 4)};
    Points wanted;
    for (Point point : points_of(zone)) {
      point.push_back(point[from] + delay.min);
      for (; point.back() <= point[from] + delay.max; ++point.back()) wanted.insert(point);
    }
    zone.add(from, delay);
    RC_ASSERT(points_of(zone) == wanted && is_tight(zone));
  }));
}

TEST_CASE("firing keeps the points in which the event is first among those pending") {
  CHECK(rc::check([] {
    const Zone zone = any_zone();
    const std::vector<Instant> pending{1, 2, 3};
    const Instant first = between(1, 3);
    const Points wanted = where(points_of(zone), [&](const Point& p) {
      return p[first] == std::min({p[1], p[2], p[3]});
    });
    std::vector<Bound> slack;
    zone.find_slack(pending, slack);
    RC_ASSERT((slack[first] >= 0) == !wanted.empty());
    if (wanted.empty()) return;
    Zone fired;
    fired.assign_with_first(zone, first, slack);
    RC_ASSERT(points_of(fired) == wanted && is_tight(fired));
  }));
}

TEST_CASE("inclusion, hulls, convex unions and intersection agree with sets") {
  int convex = 0;
  int not_convex = 0;
  for (int round = 0; round < 4; ++round) {
    CHECK(rc::check([&] {
      Zone left = any_zone();
      Zone right = left;
      cut_randomly(left, round + 1);
      cut_randomly(right, between(1, 3));
      const Points left_points = points_of(left);
      const Points right_points = points_of(right);
      Stored hull(left);
      const Stored other(right);
      const bool included = std::ranges::includes(left_points, right_points);
      RC_ASSERT(contains(hull.view, other.view) == included);
      RC_ASSERT(compare(other.view, hull.view).right_contains_left == included);

      Points both = left_points;
      both.insert(right_points.begin(), right_points.end());
      const bool merges = union_is_convex(hull.view, other.view);
      grow_to_hull(hull.cells.data(), other.view);
      RC_ASSERT(std::ranges::includes(points_of(Zone(hull.view)), both));
      RC_ASSERT(merges == (points_of(Zone(hull.view)) == both));
      ++(merges ? convex : not_convex);

      const Points common =
          where(left_points, [&](const Point& p) { return right_points.contains(p); });
      const std::vector<Instant> all{0, 1, 2, 3};
      RC_ASSERT(left.intersect(all, other.view) == !common.empty());
      if (!common.empty()) RC_ASSERT(points_of(left) == common && is_tight(left));
    }));
  }
  CHECK(convex > 20);
  CHECK(not_convex > 5);
}

TEST_CASE("extrapolation and widening only add points") {
  CHECK(rc::check([] {
    Zone zone = any_zone();
    const Points before = points_of(zone);
    zone.extrapolate(any_instant(), any_instant(), between(0, 2));
    RC_ASSERT(std::ranges::includes(points_of(zone), before));
    Stored wide(zone);
    widen(wide.cells.data(), Stored(any_zone()).view);
    RC_ASSERT(std::ranges::includes(points_of(Zone(wide.view)), before));
  }));
}

TEST_CASE("a sum loses no point, and with two instants adds none") {
  CHECK(rc::check([] {
    Zone zone = any_zone();
    const Sum sum = any_balanced_sum();
    RC_PRE(!sum.is_constant());
    for (const Point& point : points_of(zone)) {
      RC_ASSERT(lower_bound(zone, sum) <= value_of(sum, point));
      RC_ASSERT(value_of(sum, point) <= upper_bound(zone, sum));
    }
    const Points wanted =
        where(points_of(zone), [&](const Point& p) { return value_of(sum, p) <= 0; });
    const Points kept = constrain_at_most_zero(zone, sum) ? points_of(zone) : Points();
    RC_ASSERT(std::ranges::includes(kept, wanted));
    if (sum.parts.size() == 2) RC_ASSERT(kept == wanted);
  }));
}

}  // namespace locksim::sim
