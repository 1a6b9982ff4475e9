#pragma once

#include <string>

#include "analysis/explain/run_log.hpp"

namespace locksim::explain {

/// One record in words. None of them names the actor, so that equal steps on two servers read
/// alike.
struct StepWords {
  std::string text;   ///< "runs A's SET NX: OK; stores A's key until 10.001"
  std::string label;  ///< "SET NX"
  std::string brief;  ///< The command or the reply.
  std::string effect;
};

StepWords describe(const RunLog& log, Index index);

}  // namespace locksim::explain
