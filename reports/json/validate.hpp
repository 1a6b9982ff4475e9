#pragma once

#include "reports/result.hpp"

namespace locksim::reports::json {

/// Checks what result.hpp promises and types alone do not. Throws BadResult.
void validate(const Document& document);

}  // namespace locksim::reports::json
