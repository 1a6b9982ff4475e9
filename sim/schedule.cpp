#include "sim/schedule.hpp"

#include <algorithm>

namespace locksim::sim {

std::string to_string(const EventName& name) {
  return name.actor + ": " + name.kind + (name.peer.empty() ? "" : " ") + name.peer;
}

std::set<std::string> actors_of(const Schedule& schedule) {
  std::set<std::string> actors;
  for (std::size_t i = 1; i < schedule.size(); ++i) actors.insert(schedule[i].event.actor);
  return actors;
}

void drop_plain_choices(std::vector<Choice>& choices) {
  for (auto choice = choices.end(); choice != choices.begin();) {
    --choice;
    const bool last_of_topic = std::ranges::find(choice + 1, choices.end(), choice->topic,
                                                 &Choice::topic) == choices.end();
    if (choice->value == 0 && last_of_topic) choice = choices.erase(choice);
  }
}

}  // namespace locksim::sim
