#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/commands/command.hpp"

namespace locksim::cli {

/// The one that matters more: a fault, bad input, a surprise, a missing verdict.
ExitStatus worse(ExitStatus a, ExitStatus b);

/// By the rule of the command that made the document.
ExitStatus status_of(const nlohmann::ordered_json& document);

}  // namespace locksim::cli
