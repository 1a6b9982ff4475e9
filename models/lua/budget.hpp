#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace locksim::lua {

inline constexpr std::int64_t most_instructions = 1'000'000;  ///< In one run.
inline constexpr std::size_t most_memory = std::size_t{32} << 20;
inline constexpr std::size_t largest_object = std::size_t{1} << 20;  ///< One string or table.
inline constexpr int most_nesting = 64;     ///< Of tables, and of calls through built-in functions.
inline constexpr int most_values = 10'000;  ///< In one table that is stored or sent.
inline constexpr std::size_t longest_text = std::size_t{64} << 10;  ///< That is stored or sent.

/// What a sandbox may spend.
class Budget {
 public:
  /// A lua_Alloc; `budget` points to a Budget.
  static void* allocate(void* budget, void* block, std::size_t old_size, std::size_t new_size);

  void renew();
  /// Counts instructions, or work that takes as long. Returns the limit that was passed, if any.
  std::optional<std::string> spend(double instructions);

 private:
  std::size_t memory_ = 0;
  double spent_ = 0;
  int charges_ = 0;
  double first_timed_seconds_ = 0;
};

}  // namespace locksim::lua
