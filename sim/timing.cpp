#include "sim/timing.hpp"

#include <algorithm>
#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/edge_list.hpp>
#include <boost/property_map/function_property_map.hpp>
#include <cmath>

namespace locksim::sim {
namespace {

constexpr int effort_per_search = 1500;
constexpr double rounding = 1e-5;

struct WeightedDifference {
  Variable left = 0;
  Variable right = 0;
  double weight = 0;
};

// Pairs each added variable with the subtracted one that was made nearest to it.
std::vector<WeightedDifference> as_differences(Sum sum) {
  std::vector<WeightedDifference> pairs;
  while (sum.parts.size() > 1) {
    std::optional<WeightedDifference> best;
    const auto gap = [](Variable left, Variable right) { return std::abs(Millis{left} - right); };
    for (const Summand& left : sum.parts) {
      for (const Summand& right : sum.parts) {
        if (left.weight < 0 || right.weight > 0) continue;
        if (best && gap(left.variable, right.variable) >= gap(best->left, best->right)) continue;
        best = {left.variable, right.variable, std::min(left.weight, -right.weight)};
      }
    }
    if (!best) break;
    sum.add({.variable = best->left, .weight = -best->weight});
    sum.add({.variable = best->right, .weight = best->weight});
    pairs.push_back(*best);
  }
  return pairs;
}

double value_at(const Sum& sum, const std::vector<Millis>& times) {
  double total = sum.constant;
  for (const Summand& part : sum.parts) {
    total += part.weight * static_cast<double>(times[part.variable]);
  }
  return total;
}

}  // namespace

void TimingProblem::require(Variable to, Variable from, Range delay) {
  require({from, to, -delay.min});
  if (delay.max < forever) require({to, from, delay.max});
}

void TimingProblem::require_at_most_zero(const Sum& sum) {
  const auto pairs = as_differences(sum);
  if (pairs.size() != 1) return sums_.push_back(sum);
  const double limit = std::floor(-sum.constant / pairs[0].weight + rounding);
  require({pairs[0].left, pairs[0].right, static_cast<Millis>(limit)});
}

std::optional<TimingProblem::Times> TimingProblem::most_before(Variable source) const {
  std::vector<std::pair<Variable, Variable>> edges;
  // Each pass goes through the run forwards and then backwards, so that a long one needs few
  // passes.
  const std::size_t count = differences_.size();
  const auto difference_at = [&](std::size_t edge) -> const Difference& {
    return differences_[edge < count ? edge : 2 * count - 1 - edge];
  };
  edges.reserve(2 * count);
  for (std::size_t edge = 0; edge < 2 * count; ++edge) {
    edges.emplace_back(difference_at(edge).left, difference_at(edge).right);
  }
  using Graph = boost::edge_list<decltype(edges)::iterator>;
  Graph graph(edges.begin(), edges.end());
  const auto weights = boost::make_function_property_map<Graph::edge_descriptor>(
      [&](Graph::edge_descriptor edge) { return difference_at(edge).limit; });
  Times distances(variables_, forever);
  distances[source] = 0;
  const bool consistent = boost::bellman_ford_shortest_paths(
      graph, variables_, weights, boost::dummy_property_map(), distances.data(),
      boost::closed_plus<Millis>(forever), std::less<>(), boost::default_bellman_visitor());
  return consistent ? std::optional(std::move(distances)) : std::nullopt;
}

std::optional<TimingProblem::Times> TimingProblem::search() {
  std::optional<Times> times = most_before(0);
  if (!times) return std::nullopt;
  for (Millis& time : *times) time = -time;
  const auto unmet =
      std::ranges::find_if(sums_, [&](const Sum& sum) { return value_at(sum, *times) > rounding; });
  if (unmet == sums_.end()) return times;
  return --effort_left_ < 0 ? std::nullopt : split(*unmet, *times);
}

// Branch and bound for a sum of several differences: one of them must come down.
std::optional<TimingProblem::Times> TimingProblem::split(const Sum& unmet, const Times& times) {
  double lowest_total = unmet.constant;
  double widest = 0;
  Difference cut;
  for (const auto& [left, right, weight] : as_differences(unmet)) {
    const Millis present = times[left] - times[right];
    const Millis lowest = std::max(-most_before(right).value()[left], present - longest_duration);
    lowest_total += weight * static_cast<double>(lowest);
    if (weight * static_cast<double>(present - lowest) <= widest) continue;
    widest = weight * static_cast<double>(present - lowest);
    const auto excess = static_cast<Millis>(std::ceil(value_at(unmet, times) / weight - rounding));
    cut = {left, right,
           std::min(present - 1, std::max(present - excess, (present + lowest) / 2 - 1))};
    cut.limit = std::max(cut.limit, lowest);
  }
  if (lowest_total > rounding || widest == 0) return std::nullopt;
  if (auto found = search_with(cut)) return found;
  return search_with({cut.right, cut.left, -cut.limit - 1});
}

std::optional<TimingProblem::Times> TimingProblem::search_with(Difference difference) {
  differences_.push_back(difference);
  std::optional<Times> times = search();
  differences_.pop_back();
  return times;
}

std::optional<std::vector<Millis>> TimingProblem::solve() {
  effort_left_ = effort_per_search;
  std::optional<Times> best = search();
  if (!best) return std::nullopt;
  for (Difference wish : wishes_) {
    effort_left_ = effort_per_search;
    Millis low = -most_before(wish.right).value()[wish.left];
    Millis high = (*best)[wish.left] - (*best)[wish.right];
    for (wish.limit = low; low < high; wish.limit = low + (high - low) / 2) {
      if (auto times = search_with(wish)) {
        best = std::move(times);
        high = (*best)[wish.left] - (*best)[wish.right];
      } else {
        low = wish.limit + 1;
      }
    }
    require({wish.left, wish.right, high});
  }
  return best;
}

}  // namespace locksim::sim
