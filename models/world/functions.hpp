#pragma once

#include <cstdint>

namespace locksim::world {

/// The functions whose results the Memo keeps.
enum class Function : std::uint8_t {
  advance,
  gather,
  serve,
  refuse,
  fire_timer,
  disconnect,
  evict,
  snapshot,
  restore,
  move_timers,
};

/// `variant` is whatever else, besides its inputs, the function depends on.
constexpr std::uint32_t function_id(Function function, std::uint32_t variant = 0) {
  return static_cast<std::uint32_t>(function) | variant << 8U;
}

}  // namespace locksim::world
