#pragma once

#include <map>

#include "models/world/world.hpp"

namespace locksim::world {

/// Turns the terms of a concrete run into plain values: tokens get names such as "A1", and times
/// become numbers.
class Speller {
 public:
  explicit Speller(World& world) : world_(world) {}

  void clear();
  void token_made(const TokenMade& made);
  /// The actor that made the token.
  const std::string& owner_of(Ref token) { return owners_[token.id]; }

  Value spell(Term term);
  std::string spell(const std::string& text, const Ref* refs);
  Millis value_of(const Sum& sum);
  Millis time_of(Instant instant) { return value_of(Sum::of_instant(instant)); }

 private:
  Value spell(Value value, const Ref* refs);

  World& world_;
  std::map<std::uint32_t, std::string> owners_;
  std::map<std::uint32_t, std::string> token_names_;
  std::map<std::string, int> tokens_named_;
};

}  // namespace locksim::world
