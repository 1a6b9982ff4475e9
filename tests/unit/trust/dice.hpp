#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <vector>

namespace locksim::test {

/// The standard fixes this engine's output but not that of its distributions, so none is used.
/// Nor does it fix the order of arguments: roll once in a statement, or inside braces.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int between(int low, int high) {
    return low + static_cast<int>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool one_in(int count) { return between(1, count) == 1; }

  /// List an option more than once to favour it.
  template <class Option>
  Option one_of(std::initializer_list<Option> options) {
    return options.begin()[index_below(options.size())];
  }
  std::string word(const std::vector<std::string>& options) {
    return options[index_below(options.size())];
  }

 private:
  std::size_t index_below(std::size_t size) { return engine_() % size; }

  std::mt19937_64 engine_;
};

}  // namespace locksim::test
