#pragma once

#include <cstdint>
#include <initializer_list>

namespace locksim {

/// Ways to keep a search small. None changes a verdict. Each has a file of its name, which says
/// what it leaves out and why that is sound.
enum class Reduction : std::uint8_t {
  symmetry,
  folded_replies,
  look_ahead,
  late_faults,
  lazy_cuts,
  unused_features,
  unread_fields,
  settled_counts,
  early_end,
  ordered_losses,
  ordered_pipelines,
  lagging_disks,
  crowd,  ///< A folder. It takes searches of its own, which analysis/crowd_proof.hpp runs.
  count,  ///< Of the above.
};

/// Those that are switched on.
class Reductions {
 public:
  constexpr Reductions(std::initializer_list<Reduction> reductions = {}) {
    for (const Reduction reduction : reductions) bits_ |= bit(reduction);
  }
  static constexpr Reductions all() {
    Reductions every;
    every.bits_ = bit(Reduction::count) - 1;
    return every;
  }

  [[nodiscard]] constexpr bool has(Reduction reduction) const {
    return (bits_ & bit(reduction)) != 0;
  }
  [[nodiscard]] constexpr Reductions without(Reduction reduction) const {
    Reductions fewer = *this;
    fewer.bits_ &= ~bit(reduction);
    return fewer;
  }

 private:
  static constexpr unsigned bit(Reduction reduction) {
    return 1U << static_cast<unsigned>(reduction);
  }
  unsigned bits_ = 0;
};

}  // namespace locksim
