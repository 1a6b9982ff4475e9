#pragma once

#include <set>
#include <string>
#include <vector>

#include "sim/time.hpp"

namespace locksim::sim {

struct Choice {
  std::string topic;
  Millis value = 0;
  bool operator==(const Choice&) const = default;
};

/// The topics under which Step::lasts, Step::pick and Step::fix are written down.
inline constexpr std::string_view duration_topic = "duration";
inline constexpr std::string_view size_topic = "size";
inline constexpr std::string_view remaining_topic = "remaining";
/// In the first entry: the schedule was saved in format 1 of results, and must be read as such.
inline constexpr std::string_view format_1_topic = "format 1";

/// Tells an event from the others that are pending, in a way that does not depend on how a state is
/// stored. The model decides what the members mean.
struct EventName {
  std::string actor;
  std::string kind;
  std::string peer;
  int channel = 0;  ///< Which of the actor's tasks, connections or faults of one kind.
  int index = 0;    ///< Which of the events that are otherwise alike.
  bool operator==(const EventName&) const = default;
};

/// For messages: "A: request redis".
std::string to_string(const EventName& name);

/// One event of a run. A choice that is not listed takes its plainest option.
struct Entry {
  Millis at = 0;
  EventName event;  ///< Empty in the first entry, which is the start.
  std::vector<Choice> choices;
  bool operator==(const Entry&) const = default;
};

/// All that it takes to repeat a run of a model without reductions.
using Schedule = std::vector<Entry>;

inline bool is_from_format_1(const Schedule& schedule) {
  return !schedule.empty() && !schedule[0].choices.empty() &&
         schedule[0].choices.back().topic == format_1_topic;
}

std::set<std::string> actors_of(const Schedule& schedule);

/// Leaves out choices that a replay would make anyway: zeros after the last other of their topic.
void drop_plain_choices(std::vector<Choice>& choices);

}  // namespace locksim::sim
