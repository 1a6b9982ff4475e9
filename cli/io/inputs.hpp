#pragma once

#include <string>
#include <vector>

#include "analysis/subject.hpp"

namespace locksim::cli {

using namespace analysis;

/// Each file, the scenarios below each folder in order of name, and standard input for "-".
/// One that cannot be loaded comes back with its error.
std::vector<Subject> load_subjects(const std::vector<std::string>& paths,
                                   const LoadOptions& options);

}  // namespace locksim::cli
