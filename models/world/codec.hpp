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

  World& world_;
  std::vector<char> buffer_;
  std::array<std::vector<std::uint32_t>, 3> numbers_;  ///< For each kind of atom: 1 + its new name.
  std::vector<std::uint32_t> tokens_;
  std::vector<int> process_numbers_;
  std::vector<const Shape*> shapes_;
  std::vector<std::uint8_t> uses_;
};

}  // namespace locksim::world
