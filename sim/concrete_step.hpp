#pragma once

#include <vector>

#include "sim/step.hpp"

namespace locksim::sim {

/// Time as numbers. Where the numbers come from is left to the subclass.
class ConcreteStep : public Step {
 public:
  Instant now() final { return now_; }
  Instant after(Instant from, Range delay) final;
  Instant at(const Sum& point, Millis spread) final;
  void fix(Instant due) final;
  Instant lasts(Range duration) final;
  Sum pick(Range range) override;
  bool at_most_zero(const Sum& sum) override;
  Sum remainder(const Sum& sum, Millis modulus) final;
  Extent bounds(const Sum& sum) override;

 protected:
  /// Narrows the times at which a new instant may fall. It may stay open until its event fires.
  virtual Range place(Range window) = 0;
  virtual Millis draw(std::string_view topic, Range range) = 0;

  /// Starts at time zero, which is variable 0.
  void reset();
  void set_window(Variable variable, Range window) { windows_[variable] = window; }
  Variable add(Range window);
  /// Makes `due` the present, at `time`.
  void arrive(Instant due, Millis time);
  [[nodiscard]] Range window(Variable variable) const { return windows_[variable]; }
  [[nodiscard]] Millis time() const { return windows_[now_].min; }

 private:
  [[nodiscard]] double evaluate(const Sum& sum) const;

  std::vector<Range> windows_;
  Instant now_ = 0;
};

}  // namespace locksim::sim
