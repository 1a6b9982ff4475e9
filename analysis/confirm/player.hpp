#pragma once

#include <filesystem>
#include <set>

#include "analysis/confirm/plan.hpp"

namespace locksim::confirm {

struct Difference {
  std::size_t step = 0;
  std::string what;
};

struct ConfirmResult {
  std::string version;  ///< Of the servers.
  int replies = 0;      ///< How many agreed.
  std::optional<Difference> difference;
  std::set<std::string> notes;  ///< What was taken from the trace on trust.
};

/// Plays a trace on servers that it starts and ends. Throws NotPlayable if they lack a command,
/// ServerTrouble if they cannot be started, and Interrupted.
ConfirmResult play(const ConfirmPlan& plan, const std::filesystem::path& program);

}  // namespace locksim::confirm
