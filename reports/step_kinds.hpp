#pragma once

#include <string_view>

#include "models/trace/record.hpp"

// How the reports treat each kind of step. A kind that is not listed does not compile.

namespace locksim::reports {

enum StepFlag : unsigned {
  sends_message = 1U << 0U,
  ends_message = 1U << 1U,   ///< The message arrives here, or is lost.
  has_marker = 1U << 2U,     ///< No arrow or bar shows it, so a diagram writes its label.
  shares_column = 1U << 3U,  ///< A diagram puts it where its actor's step before is.
};

struct StepTraits {
  std::string_view name;  ///< As JSON spells it.
  unsigned flags = 0;
  std::string_view phase;  ///< For the page: what the client does about the lock from here on.
};

StepTraits traits_of(RecordKind kind);

inline bool has_flag(RecordKind kind, StepFlag flag) { return (traits_of(kind).flags & flag) != 0; }

}  // namespace locksim::reports
