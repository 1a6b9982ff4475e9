#include <algorithm>
#include <map>
#include <tuple>

#include "reports/diagram/scene.hpp"
#include "reports/text.hpp"

namespace locksim::reports::diagram {
namespace {

constexpr int colours = 6;
constexpr int longest_name = 18;

/// All that is drawn of one actor: its steps, and those at the far end of its messages.
using Behaviour = std::vector<std::tuple<std::size_t, std::string, std::string, std::string, bool>>;

std::map<std::string, Behaviour> find_behaviours(const Property& property,
                                                 const Timeline& timeline) {
  std::map<std::string, Behaviour> behaviours;
  for (std::size_t index = 0; index < property.trace.size(); ++index) {
    if (!timeline.shows(index)) continue;
    const TraceStep& step = property.trace[index];
    const std::size_t column = timeline.column_of[index];
    behaviours[step.actor].emplace_back(column, name_of(step.kind), step.label, step.peer, true);
    behaviours[step.peer].emplace_back(column, name_of(step.kind), step.label, step.actor, false);
  }
  for (const TraceInterval& interval : property.intervals) {
    const std::size_t start = timeline.column_of[interval.start_step];
    if (!interval.end_step || timeline.column_of[*interval.end_step] != start) {
      const std::string span = std::to_string(interval.end.value_or(-1)) + interval.key;
      behaviours[interval.actor].emplace_back(start, name_of(interval.kind), span, interval.owner,
                                              true);
    }
  }
  for (auto& [actor, behaviour] : behaviours) std::ranges::sort(behaviour);
  return behaviours;
}

/// An idle server stays: that a replica never heard of the lock can be the whole story. In a crowd
/// of clients, only those that had a part in the violation do.
bool deserves_lane(const Actor& actor, const Property& property, const Timeline& timeline) {
  constexpr int crowd = 5;
  if (actor.role == Role::server) return true;
  if (property.violation && std::ranges::count(property.violation->actors, actor.name) > 0) {
    return true;
  }
  const bool crowded = actor.role == Role::client &&
                       std::ranges::count(property.actors, Role::client, &Actor::role) >= crowd;
  for (std::size_t index = 0; index < property.trace.size(); ++index) {
    const TraceStep& step = property.trace[index];
    if (!timeline.shows(index) || (crowded && !step.causal && step.fault.empty())) continue;
    if (step.actor == actor.name || (step.peer == actor.name && step.message)) return true;
  }
  return false;
}

std::string caption_of(Role role, std::size_t actors) {
  if (role == Role::client) return "client";
  if (role == Role::server) return actors == 1 ? "server" : count_text(actors, "server");
  return role == Role::database ? "database" : "";
}

}  // namespace

std::vector<Lane> make_lanes(const Property& property, const Timeline& timeline) {
  std::map<std::string, Behaviour> behaviours = find_behaviours(property, timeline);
  std::vector<Lane> clients;
  std::vector<Lane> servers;
  std::vector<Lane> others;
  for (const Actor& actor : property.actors) {
    const Behaviour& behaviour = behaviours[actor.name];
    if (!deserves_lane(actor, property, timeline)) continue;
    Lane lane{.actors = {actor.name}, .caption = caption_of(actor.role, 1)};
    if (actor.role == Role::client) {
      lane.colour = static_cast<int>(clients.size() % colours);
      clients.push_back(lane);
    } else if (actor.role != Role::server) {
      others.push_back(lane);
    } else if (const auto twin = std::ranges::find_if(
                   servers,
                   [&](const Lane& other) { return behaviours[other.actors[0]] == behaviour; });
               twin != servers.end()) {
      twin->actors.push_back(actor.name);
      twin->caption = caption_of(actor.role, twin->actors.size());
    } else {
      servers.push_back(lane);
    }
  }

  // With the servers in the middle, two clients' messages never cross each other's lane.
  std::vector<Lane> lanes = clients;
  servers.insert(servers.end(), others.begin(), others.end());
  const std::ptrdiff_t above = std::max(std::ssize(clients) / 2, std::ptrdiff_t{!clients.empty()});
  lanes.insert(lanes.begin() + above, servers.begin(), servers.end());
  for (Lane& lane : lanes) {
    lane.name = truncate(join(lane.actors, " "), longest_name);
    if (lane.name == lane.caption) lane.caption.clear();
  }
  return lanes;
}

}  // namespace locksim::reports::diagram
