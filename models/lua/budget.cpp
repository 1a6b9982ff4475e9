#include "models/lua/budget.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <ctime>

namespace locksim::lua {
namespace {

// One instruction can copy a megabyte, so counting them is not enough. No run within reason comes
// near this time, so it decides no verdict. Short runs are spared the cost of reading the clock.
constexpr double most_seconds = 0.5;
constexpr int untimed_charges = 20;

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

}  // namespace

// NOLINTBEGIN(cppcoreguidelines-no-malloc): Lua asks for realloc's contract
void* Budget::allocate(void* budget, void* block, std::size_t old_size, std::size_t new_size) {
  std::size_t& memory = static_cast<Budget*>(budget)->memory_;
  if (new_size == 0) {
    std::free(block);
    memory -= old_size;
    return nullptr;
  }
  if (new_size > old_size &&
      (new_size > largest_object || memory + (new_size - old_size) > most_memory)) {
    return nullptr;
  }
  void* moved = std::realloc(block, new_size);
  if (moved != nullptr) memory = memory - old_size + new_size;
  return moved;
}
// NOLINTEND(cppcoreguidelines-no-malloc)

void Budget::renew() {
  spent_ = 0;
  charges_ = 0;
}

std::optional<std::string> Budget::spend(double instructions) {
  spent_ += instructions;
  if (spent_ > most_instructions) return fmt::format("{} Lua instructions", most_instructions);
  if (++charges_ < untimed_charges) return std::nullopt;
  const double seconds = thread_seconds();
  if (charges_ == untimed_charges) first_timed_seconds_ = seconds;
  if (seconds - first_timed_seconds_ <= most_seconds) return std::nullopt;
  return fmt::format("{} s of computing", most_seconds);
}

}  // namespace locksim::lua
