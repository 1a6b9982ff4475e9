#pragma once

#include <optional>

#include "sim/model.hpp"

namespace locksim {

/// Whether any run of a model without reductions ends in a violation, found by trying every choice
/// in every millisecond with concrete time. Nothing if that takes more than `most_states`.
/// It shares no code with the search, and suits only constants of a few milliseconds.
std::optional<bool> can_be_violated(sim::Model& model, std::size_t most_states);

}  // namespace locksim
