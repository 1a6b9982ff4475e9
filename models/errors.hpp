#pragma once

#include "sim/text/input_error.hpp"

namespace locksim {

/// A program does something with a time value that only a plain number allows. `check` refuses it;
/// `simulate` starts again with plain numbers for times.
struct NeedsPlainTime : InputError {
  using InputError::InputError;
};

}  // namespace locksim
