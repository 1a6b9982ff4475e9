#pragma once

#include "models/world/world.hpp"

// Whose grant a server stores. Each attempt gets a token, its claim, which its requests carry, and
// which a service keeps with what they store: see Host::claim. Traces need this too.

namespace locksim::world {

/// The kinds of a client's Facts, for each key, apart from those of any monitor.
enum ClaimFact : std::uint8_t {
  claim_fact = 200,
  granted_fact,
  released_claim_fact,  ///< No longer protected, but a release must know what is its own.
  place_fact,           ///< One for each key of a server in which the claim has been stored.
};

/// Call it once for a world.
void track_claims(World& world);

/// A claim that is protected, by the client and the key that it is for.
struct ClaimOwner {
  int client = nobody;
  std::uint8_t key = 0;
};
std::optional<ClaimOwner> owner_of_claim(const World& world, Ref claim);

/// Adds a fact beside those of its kind and key, unless it is among them.
void add_fact(Few<Fact, 1>& facts, const Fact& fact);
void erase_place(Few<Fact, 1>& facts, std::uint8_t key, Term place);

}  // namespace locksim::world
