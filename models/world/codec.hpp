#pragma once

#include "models/world/symmetry.hpp"

namespace locksim::world {

/// Turns a state into bytes and back. Tokens, instants and quantities are numbered as they first
/// occur, so states that differ only in those names get the same bytes.
class Codec {
 public:
  explicit Codec(World& world) : world_(world) {}

  void save(const Symmetry& order, sim::Snapshot& snapshot);
  void load(std::string_view bytes);
  /// How often the loaded state refers to each instant.
  [[nodiscard]] const std::vector<std::uint8_t>& uses() const { return uses_; }

 private:
  class Writer;
  class Reader;
  /// The renaming of one kind of atom.
  struct Names {
    std::vector<std::uint32_t> new_names;  ///< Plus one; zero for an atom not met yet.
    std::vector<std::uint32_t> old_names;
    std::vector<std::uint32_t> pending;
    std::uint32_t count = 0;
    void make_room(std::uint32_t id);
  };

  World& world_;
  std::vector<char8_t>
      buffer_;  ///< Unlike char, this lets the compiler keep pointers in registers.
  std::array<Names, 3> names_;
  std::vector<int> process_numbers_;
  std::vector<const Shape*> shapes_;
  std::vector<std::uint8_t> uses_;
};

}  // namespace locksim::world
