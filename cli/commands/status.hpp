#pragma once

#include "cli/commands/command.hpp"
#include "reports/result.hpp"

namespace locksim::cli {

/// The one that matters more: a fault, bad input, a surprise, a missing verdict.
ExitStatus worse(ExitStatus a, ExitStatus b);

/// By the rule of the command that made the document.
ExitStatus status_of(const reports::Document& document);

}  // namespace locksim::cli
