#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace locksim::test {

/// A number from the environment, with which a soak makes a test run for longer.
inline std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text == nullptr ? usual : std::stoull(text);
}

}  // namespace locksim::test
