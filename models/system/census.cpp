#include "models/system/census.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/world/world.hpp"

namespace locksim::world {
namespace {

constexpr std::size_t most_traits_named = 3;
constexpr std::uint64_t least_percent_named = 25;
constexpr std::size_t fewest_continuations_named = 5;

std::set<std::string> traits_of(const World& world) {
  const State& state = world.state;
  std::set<std::string> traits;
  for (std::size_t fault = 0; fault < world.scenario.faults.size(); ++fault) {
    if (state.globals.strikes.at(fault) > 0)
      traits.insert("follow a fault of faults." + world.scenario.faults[fault].name);
  }
  if (std::ranges::count_if(state.clients, &Client::started) > 2)
    traits.insert("have three or more clients (clients.count)");
  for (const Client& client : state.clients) {
    if (world.scenario.deployment.nodes > 1 && client.messages.size() > 1)
      traits.insert("have a call under way to several nodes (deployment.nodes)");
    if (!client.messages.empty() && client.messages.back().connection >= first_closed_connection)
      traits.insert("have an abandoned request that may still run (clients.timeout)");
  }
  for (const Server& server : state.servers) {
    if (server.disk_behind) traits.insert("have a disk that lags (deployment.persistence)");
    if (!server.stream.empty())
      traits.insert("have writes on their way to a replica (deployment.replicas)");
  }
  return traits;
}

}  // namespace

void Census::count(World& world) {
  const std::scoped_lock lock(mutex_);
  ++states_;
  for (const std::string& trait : traits_of(world)) ++traits_[trait];
  for (const Client& client : world.state.clients) {
    for (const Task& task : client.tasks) {
      if (task.is_blocked())
        continuations_[world.action_of(task).source].insert(task.continuation.shape->hash);
    }
  }
}

std::vector<std::string> Census::multipliers() const {
  std::vector<std::pair<std::string, std::uint64_t>> traits(traits_.begin(), traits_.end());
  std::ranges::stable_sort(traits, std::greater(), [](const auto& trait) { return trait.second; });
  std::vector<std::string> sentences;
  for (const auto& [trait, count] : traits) {
    const std::uint64_t percent = 100 * count / states_;
    if (percent < least_percent_named || sentences.size() == most_traits_named) break;
    sentences.push_back(fmt::format("{}% of them {}.", percent, trait));
  }
  const auto line = std::ranges::max_element(continuations_, {},
                                             [](const auto& entry) { return entry.second.size(); });
  if (line != continuations_.end() && line->second.size() >= fewest_continuations_named) {
    sentences.push_back(fmt::format("Counters and earlier replies let a task reach {} in {} ways.",
                                    line->first, line->second.size()));
  }
  return sentences;
}

}  // namespace locksim::world
