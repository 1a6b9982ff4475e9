#pragma once

#include <string>

#include "analysis/jobs.hpp"

namespace locksim::analysis {

/// Runs each trace of a saved document again, and marks how it came out. All else stays as saved.
/// `origin` stands for the document in messages.
Document replay(Document document, const std::string& origin, const Resources& resources);

}  // namespace locksim::analysis
