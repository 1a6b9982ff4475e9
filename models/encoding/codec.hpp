#pragma once

#include "models/encoding/fields.hpp"
#include "models/world/world.hpp"

namespace locksim::world {

/// The order in which actors are written: who goes to each place, and each one's place.
struct Arrangement {
  /// Everybody stays where they are.
  explicit Arrangement(const World& world);

  std::vector<int> clients;
  std::vector<int> servers;
  std::vector<int> client_places;
  std::vector<int> server_places;
};

/// Turns a state into bytes and back. Tokens, instants and quantities are numbered as they first
/// occur, so states that differ only in those names get the same bytes.
class Codec {
 public:
  Codec(World& world, const Layout& layout) : world_(world), layout_(layout) {}

  /// Leaves the snapshot's cost to the caller.
  void save(const Arrangement& order, sim::Snapshot& snapshot);
  void load(std::string_view bytes);
  /// Whether the state, saved in its present order, gives these bytes. For assertions.
  [[nodiscard]] bool saves_as(std::string_view bytes) const;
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
  Layout layout_;
  /// Unlike char, char8_t lets the compiler keep pointers in registers.
  std::vector<char8_t> buffer_;
  std::array<Names, 3> names_;
  std::vector<int> process_numbers_;
  std::vector<const Shape*> shapes_;
  std::vector<std::uint8_t> uses_;
};

}  // namespace locksim::world
