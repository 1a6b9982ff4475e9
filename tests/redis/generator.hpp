#pragma once

#include <map>
#include <random>

#include "models/redis/state.hpp"

namespace locksim::testing {

/// Each name that starts with $ stands for one of its alternatives, which "|" separates.
using Grammar = std::map<std::string, std::string>;

/// Random commands, over few keys and values so that they meet.
class Generator {
 public:
  explicit Generator(std::uint64_t seed);

  /// Adds alternatives.
  void extend(const Grammar& rules);
  [[nodiscard]] bool has(const std::string& name) const { return rules_.contains(name); }
  /// Words for a pattern such as "SET $key $value". `wall` is what deadlines lie around.
  redis::Words expand(const std::string& pattern, Millis wall);
  /// EVAL, EVALSHA or SCRIPT.
  redis::Words script_command(Millis wall);

  /// Not by a standard distribution, whose numbers differ between libraries.
  std::size_t below(std::size_t bound) { return random_() % bound; }

 private:
  std::string script(Millis wall);
  std::string lua_call(Millis wall);

  std::mt19937_64 random_;
  std::map<std::string, redis::Words> rules_;
  redis::Words digests_{std::string(40, '0')};
};

}  // namespace locksim::testing
