#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace locksim::world {

class World;

/// Samples the states of searches, to tell a user what makes them so many. Threads may share it.
class Census {
 public:
  void count(World& world);
  /// Sentences, the weightiest first. None if nothing stands out.
  [[nodiscard]] std::vector<std::string> multipliers() const;

 private:
  std::mutex mutex_;
  std::uint64_t states_ = 0;
  std::map<std::string, std::uint64_t> traits_;                   ///< How many states have each.
  std::map<std::string, std::set<std::uint64_t>> continuations_;  ///< By their Lua lines.
};

}  // namespace locksim::world
