#pragma once

#include <boost/container/small_vector.hpp>

#include "sim/time.hpp"

namespace locksim::sim {

/// One unknown of a Sum: an instant, or a quantity of which only the range is known.
struct Summand {
  enum class Kind : std::uint8_t {
    instant,
    size,       ///< Picked once for a run, such as the size of a clock jump.
    remainder,  ///< What rounding took off another sum.
    origin,     ///< Where one clock counts from. It has no value, so it must cancel.
  };
  Kind kind = Kind::instant;
  Variable variable = 0;
  double weight = 1;
  Range range;  ///< For quantities.
  bool operator==(const Summand&) const = default;
};

/// A number that depends on time: weighted unknowns plus a constant. Equal unknowns cancel.
struct Sum {
  boost::container::small_vector<Summand, 3> parts;
  double constant = 0;
  bool whole = true;  ///< Known to be a whole number, so that "above 0" means "at least 1".

  Sum() = default;
  Sum(double number);  // NOLINT(google-explicit-constructor): numbers mix freely with sums
  static Sum of_instant(Variable instant);
  static Sum of_quantity(Summand::Kind kind, Variable quantity, Range range);

  [[nodiscard]] bool is_constant() const { return parts.empty(); }
  /// The total weight of the instants: 1 for a point in time, 0 for a duration.
  [[nodiscard]] double instant_weight() const;

  Sum& add(const Summand& part);
  bool operator==(const Sum&) const = default;
};

Sum operator+(Sum left, const Sum& right);
Sum operator-(Sum left, const Sum& right);
Sum operator*(Sum sum, double factor);
Sum operator/(Sum sum, double divisor);

}  // namespace locksim::sim
