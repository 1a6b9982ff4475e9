#pragma once

#include <stdexcept>

namespace locksim {

/// A mistake in a scenario or a program. The text names the place and the remedy.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A program does something with a time value that only a plain number allows. `check` refuses it;
/// `simulate` starts again with plain numbers for times.
struct NeedsPlainTime : InputError {
  using InputError::InputError;
};

}  // namespace locksim
