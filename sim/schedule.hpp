#pragma once

#include <string>
#include <vector>

#include "sim/time.hpp"

namespace locksim::sim {

struct Choice {
  std::string topic;
  Millis value = 0;
  bool operator==(const Choice&) const = default;
};

/// The topics under which Step::lasts and Step::pick are written down.
inline constexpr std::string_view duration_topic = "duration";
inline constexpr std::string_view size_topic = "size";

/// One event of a run. A choice that is not listed takes its plainest option.
struct Entry {
  Millis at = 0;
  std::string event;  ///< See Model::name. Empty in the first entry, which is the start.
  std::vector<Choice> choices;
  bool operator==(const Entry&) const = default;
};

/// All that it takes to repeat a run of a model without reductions.
using Schedule = std::vector<Entry>;

/// Leaves out choices that a replay would make anyway: zeros after the last other of their topic.
void drop_plain_choices(std::vector<Choice>& choices);

}  // namespace locksim::sim
