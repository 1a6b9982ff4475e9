#pragma once

#include <string>

namespace locksim::reports {

struct Options {
  bool colour = false;
  bool verbose = false;  ///< A row for every step.
  int width = 80;
  std::string replay_command;  ///< Shown under traces, if not empty.
};

}  // namespace locksim::reports
