#pragma once

#include "models/encoding/codec.hpp"
#include "models/reductions/unused_features.hpp"

namespace locksim::world {

class Symmetry {
 public:
  /// Unless it is `enabled`, no two actors count as alike.
  Symmetry(World& world, const Layout& layout, const UsedFeatures& features, bool enabled);

  const Arrangement& arrange(sim::Timings& timings);
  [[nodiscard]] const Arrangement& last_arrangement() const { return order_; }
  /// Marks the events of a client or a node that is a mirror image of the one before it.
  /// `uses` counts the references to each instant in the state.
  void mark_redundant(std::span<sim::Event> events, sim::Timings& timings,
                      const std::vector<std::uint8_t>& uses);

 private:
  struct Signature {
    std::uint64_t hash = 0;
    Instant instant = no_instant;  ///< Breaks ties.
  };
  struct Encoding {
    std::vector<std::uint64_t> words;
    std::vector<Instant> instants;
  };

  void find_classes();
  void sign();
  void encode_node(int server, Encoding& encoding);
  bool are_mirror_images(sim::Timings& timings, const std::vector<std::uint8_t>& uses);
  Signature& tie(int client, int server) { return ties_[client * order_.servers.size() + server]; }

  World& world_;
  Layout layout_;
  const UsedFeatures& features_;
  /// Places among which clients, or servers, may be swapped.
  std::vector<std::vector<int>> client_classes_;
  std::vector<std::vector<int>> server_classes_;
  Arrangement order_;
  std::vector<Signature> client_signatures_;
  std::vector<Signature> server_signatures_;
  std::vector<Signature> ties_;  ///< What each client has to do with each server.
  std::vector<std::uint64_t> token_holders_;
  std::array<Encoding, 2> encodings_;
};

}  // namespace locksim::world
