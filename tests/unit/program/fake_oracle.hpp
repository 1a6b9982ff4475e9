#pragma once

#include <cmath>
#include <vector>

#include "models/errors.hpp"
#include "models/value/oracle.hpp"

namespace locksim::test {

/// Knows the true value of each instant that it makes, and counts what it is asked.
template <class Base = Oracle>
struct FakeOracle : Base {
  std::vector<double> values;
  int questions = 0;
  int choice = 0;
  int order = 0;
  int orders_asked = 0;
  bool refuses = false;  ///< To compare times.

  Sum instant(double value) {
    values.push_back(value);
    return Sum::of_instant(static_cast<sim::Variable>(values.size() - 1));
  }
  double evaluate(const Sum& sum) const {
    double total = sum.constant;
    for (const auto& part : sum.parts) total += part.weight * values.at(part.variable);
    return total;
  }
  std::string new_mark(AtomKind kind, double value) {
    return mark({kind, instant(value).parts[0].variable});
  }

  bool at_most_zero(const Sum& sum) override {
    ++questions;
    if (refuses) throw NeedsPlainTime("no answer");
    return evaluate(sum) <= 0;
  }
  int choose(int options) override {
    ++questions;
    return choice % options;
  }
  int choose_order(int options) override {
    ++orders_asked;
    return order % options;
  }
  std::string fresh_token() override {
    ++questions;
    return new_mark(AtomKind::token, 0);
  }
  Sum remainder(const Sum& sum, Millis modulus) override {
    ++questions;
    const auto divisor = static_cast<double>(modulus);
    const Sum value = instant(evaluate(sum) - std::floor(evaluate(sum) / divisor) * divisor);
    return Sum::of_quantity(sim::Summand::Kind::remainder, value.parts[0].variable,
                            {0, modulus - 1});
  }
};

}  // namespace locksim::test
