#pragma once

#include "analysis/jobs.hpp"

namespace locksim::analysis {

/// "What would prevent it": gives `fixes` to each violated property that has none yet. A candidate
/// from fixes.json is listed only if that property is then proved, and so is every other that held.
/// Returns false if a limit cut the search short; a property then has no empty list.
bool add_fixes(Document& document, const Resources& resources);

}  // namespace locksim::analysis
