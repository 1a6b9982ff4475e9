#pragma once

#include <stdexcept>

namespace locksim {

/// A mistake in what a user gave. The text names the place and the remedy.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace locksim
