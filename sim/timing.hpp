#pragma once

#include <optional>
#include <vector>

#include "sim/sum.hpp"

namespace locksim::sim {

/// `time(left) - time(right) <= limit`
struct Difference {
  Variable left = 0;
  Variable right = 0;
  Millis limit = 0;
};

/// The conditions that the times of one path must meet. Variable 0 is time zero, and every other
/// must have a lower bound against it.
class TimingProblem {
 public:
  Variable add() { return variables_++; }
  void require(Difference difference) { differences_.push_back(difference); }
  void require(Variable to, Variable from, Range delay);
  /// `sum` may have any number of variables, all as instants, with a total weight of zero.
  void require_at_most_zero(const Sum& sum);
  /// Asks that `time(left) - time(right)` be small. Earlier wishes come first.
  void prefer_small(Variable left, Variable right) { wishes_.push_back({left, right}); }

  /// The earliest times that meet every condition, or nothing if none were found.
  std::optional<std::vector<Millis>> solve();

 private:
  using Times = std::vector<Millis>;
  /// For each variable v, the most that `time(source) - time(v)` can be.
  [[nodiscard]] std::optional<Times> most_before(Variable source) const;
  std::optional<Times> search();
  std::optional<Times> split(const Sum& unmet, const Times& times);
  std::optional<Times> search_with(Difference difference);

  Variable variables_ = 1;
  std::vector<Difference> differences_;
  std::vector<Sum> sums_;
  std::vector<Difference> wishes_;
  int effort_left_ = 0;
};

}  // namespace locksim::sim
