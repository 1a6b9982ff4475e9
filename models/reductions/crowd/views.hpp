#pragma once

#include <map>

#include "models/reductions/crowd/knowledge.hpp"
#include "models/world/world.hpp"

namespace locksim::world {

/// A view as every client's search sees it, whatever that knows of its times: each timer, time and
/// large count has a slot of its own, and each time is one instant on the wall clock.
struct Outline {
  struct Slot {
    std::uint32_t position = 0;  ///< Of a token or a timer, among the data's slots.
    std::optional<Sum> number;   ///< Otherwise this, over those slots.
    Sum instant;                 ///< What the slot's instant stands for, over those slots.
  };

  const Shape* shape = &nil_shape;
  std::vector<Slot> slots;
  std::uint64_t shared_tokens = 0;  ///< The data's slots that are tokens in the view.
  std::uint64_t naming_tokens = 0;  ///< Those that are in the names of private keys.
};

/// Takes the data of servers apart and puts it together, once for each shape. Serves one thread.
class Views {
 public:
  explicit Views(World& world) : world_(world) {}

  [[nodiscard]] bool is_database(int server) const { return server == world_.setup.database; }
  const Outline& outline(int server, Term data);
  /// The data without the private keys that no `owned` slot names, and perhaps without its view.
  Term without_crowd(int server, Term data, std::uint64_t owned, bool keeps_view);
  /// The data with a view in place of its own. Each slot of the view comes from the slot of the
  /// data's outline that `sources` gives, or else is the next of `new_atoms`.
  Term with_view(int server, Term data, const Shape& view, std::span<const int> sources,
                 std::span<const Ref> new_atoms);

 private:
  [[nodiscard]] Outline make_outline(int server, const Shape& data) const;

  World& world_;
  std::array<std::vector<std::unique_ptr<Outline>>, 2> outlines_;  ///< By the id of a shape.
  std::map<std::tuple<const Shape*, std::uint64_t, bool>, Pattern> kept_;
  std::map<std::tuple<bool, const Shape*, const Shape*, Few<int, 8>>, Pattern> placed_;
};

inline std::uint64_t slot_bit(std::size_t slot) { return std::uint64_t{1} << slot; }

}  // namespace locksim::world
