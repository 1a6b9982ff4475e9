#pragma once

#include <span>
#include <vector>

#include "sim/step.hpp"

namespace locksim::sim {

using Bound = std::int32_t;
inline constexpr Bound unbounded = (1 << 30) - 1;
/// Finite bounds stay within this, so that two of them can be added. One that would not is
/// loosened, which only adds timings.
inline constexpr Bound largest_bound = 1 << 29;

/// A stored zone: `size` rows of `size` bounds, in closed form.
struct ZoneView {
  const Bound* cells = nullptr;
  std::uint32_t size = 0;

  [[nodiscard]] Bound at(Instant row, Instant column) const { return cells[row * size + column]; }
  [[nodiscard]] std::size_t area() const { return std::size_t{size} * size; }
};

struct Inclusion {
  bool left_contains_right = false;
  bool right_contains_left = false;
};

/// `outer` may have further instants at its end, which are ignored.
bool contains(ZoneView outer, ZoneView inner);
/// False only if the two have no timing in common.
bool may_meet(ZoneView left, ZoneView right);
Inclusion compare(ZoneView left, ZoneView right);
/// Makes `cells` the smallest zone that contains both it and `other`.
void grow_to_hull(Bound* cells, ZoneView other);
/// Drops each bound that `other` loosens, so that a loop reaches its limit in a few steps. The
/// result is left open, because closing it would bring bounds back, to creep upwards again.
void widen(Bound* cells, ZoneView other);
/// Whether the hull of two zones has no whole-millisecond point that both lack.
bool union_is_convex(ZoneView left, ZoneView right);

/// A set of timings: `at(i, j)` is an upper bound on `time(i) - time(j)`, always the tightest.
class Zone {
 public:
  Zone() = default;
  explicit Zone(ZoneView view) { assign(view); }

  void assign(ZoneView view);
  void assign(const Zone& other);
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] Bound at(Instant row, Instant column) const {
    return cells_[row * stride_ + column];
  }

  /// Adds an instant about which nothing is known.
  Instant add();
  Instant add(Instant from, Range delay);
  /// Keeps the timings with `left - right <= limit`. False, and no change, if there are none.
  bool constrain(Instant left, Instant right, Millis limit);
  /// Keeps the timings that `other` has for these instants. False if there are none.
  bool intersect(std::span<const Instant> instants, ZoneView other);

  /// For each instant x, the most that the first of `pending` can come after x.
  /// A pending instant can be the first if its own entry is not negative.
  void find_slack(std::span<const Instant> pending, std::vector<Bound>& slack) const;
  /// Becomes the part of `zone` in which `first` is not after any other pending instant.
  void assign_with_first(const Zone& zone, Instant first, const std::vector<Bound>& slack);

  /// Forgets how far beyond `horizon` in the past the instant lies. True if that changed anything.
  bool extrapolate(Instant past, Instant now, Bound horizon);
  /// Restores the closed form. False if the zone is empty.
  bool close();

  /// Whether no bound could be tighter, apart from those that were loosened to fit. For assertions.
  [[nodiscard]] bool is_closed() const;

  /// The zone of these instants alone, in this order. It lives in `cells`.
  ZoneView project(std::span<const Instant> instants, std::vector<Bound>& cells) const;

 private:
  Bound* row(Instant index) { return &cells_[std::size_t{index} * stride_]; }
  [[nodiscard]] const Bound* row(Instant index) const {
    return &cells_[std::size_t{index} * stride_];
  }
  void reserve(std::uint32_t size);

  std::vector<Bound> cells_;
  std::vector<Bound> scratch_;
  std::uint32_t size_ = 0;
  std::uint32_t stride_ = 0;
};

}  // namespace locksim::sim
