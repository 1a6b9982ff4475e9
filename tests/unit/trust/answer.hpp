#pragma once

#include <string_view>

namespace locksim::test {

/// What one way of exploring a case has found.
enum class Answer { holds, violated, untested, refused, too_large, unconfirmed };

inline std::string_view name_of(Answer answer) {
  switch (answer) {
    case Answer::holds:
      return "holds";
    case Answer::violated:
      return "violated";
    case Answer::untested:
      return "untested";
    case Answer::refused:
      return "refused";
    case Answer::too_large:
      return "too large";
    case Answer::unconfirmed:
      break;
  }
  return "unconfirmed";
}

}  // namespace locksim::test
