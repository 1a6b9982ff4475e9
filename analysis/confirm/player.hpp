#pragma once

#include <filesystem>
#include <set>

#include "analysis/confirm/playbook.hpp"

namespace locksim::confirm {

struct Difference {
  std::size_t step = 0;
  std::string what;
};

struct Performance {
  std::string version;  ///< Of the servers.
  int replies = 0;      ///< How many agreed.
  std::optional<Difference> difference;
  std::set<std::string> notes;  ///< What was taken from the trace on trust.
};

/// Plays a trace on servers that it starts and ends. Throws NotPlayable if they lack a command,
/// ServerTrouble if they cannot be started, and Interrupted.
Performance play(const Playbook& book, const std::filesystem::path& program);

}  // namespace locksim::confirm
