#pragma once

#include "models/world/world.hpp"

namespace locksim::world {

/// Puts interchangeable clients and nodes in an order that depends on their state, not their names.
/// Any order is sound; a good one makes mirror images equal.
class Symmetry {
 public:
  explicit Symmetry(World& world);

  void arrange(sim::Timings& timings);
  /// Marks the events of a client or a node that is a mirror image of the one before it.
  /// `uses` counts the references to each instant in the state.
  void mark_redundant(std::span<sim::Event> events, sim::Timings& timings,
                      const std::vector<std::uint8_t>& uses);

  // Who goes to each place, and each one's place.
  std::vector<int> clients;
  std::vector<int> servers;
  std::vector<int> client_places;
  std::vector<int> server_places;

 private:
  struct Signature {
    std::uint64_t hash = 0;
    Instant instant = no_instant;  ///< Breaks ties.
  };
  struct Portrait {
    std::vector<std::uint64_t> words;
    std::vector<Instant> instants;
  };

  void sign();
  void portray(int server, Portrait& portrait);
  bool are_mirror_images(sim::Timings& timings, const std::vector<std::uint8_t>& uses);
  Signature& tie(int client, int server) { return ties_[client * servers.size() + server]; }

  World& world_;
  std::vector<Signature> client_signatures_;
  std::vector<Signature> server_signatures_;
  std::vector<Signature> ties_;  ///< What each client has to do with each server.
  std::vector<std::uint64_t> token_holders_;
  std::array<Portrait, 2> portraits_;
};

}  // namespace locksim::world
