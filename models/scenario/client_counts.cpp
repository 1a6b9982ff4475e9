#include "models/scenario/client_counts.hpp"

#include <algorithm>
#include <utility>

namespace locksim {
namespace {

/// The process for a group's next client: a new one, or else the one with the fewest clients.
int next_process(const Scenario& scenario, int group) {
  std::map<int, int> sizes;
  int unused = 0;
  for (const ClientSpec& client : scenario.clients) {
    if (client.group == group) ++sizes[client.process];
    unused = std::max(unused, client.process + 1);
  }
  if (std::ssize(sizes) != scenario.groups[group].processes) return unused;
  return std::ranges::min_element(sizes, {}, [](const auto& size) { return size.second; })->first;
}

void add_client(Scenario& scenario, int group, int process) {
  for (Fault& fault : scenario.faults) {
    if (std::ranges::count(fault.groups, group) > 0)
      fault.clients.push_back(static_cast<int>(scenario.clients.size()));
  }
  scenario.clients.push_back({client_name(scenario.clients.size()), group, process});
}

}  // namespace

std::string client_name(std::size_t index) {
  constexpr std::size_t letters = 26;
  const std::string last(1, static_cast<char>('A' + index % letters));
  return index < letters ? last : client_name(index / letters - 1) + last;
}

bool has_count(const Scenario& scenario, Count count) {
  return std::ranges::count(scenario.groups, count, &ClientGroup::count) > 0;
}

int open_groups(const Scenario& scenario) {
  return static_cast<int>(std::ssize(scenario.groups) -
                          std::ranges::count(scenario.groups, Count::given, &ClientGroup::count));
}

Scenario with_more_clients(Scenario scenario, int more) {
  for (; more > 0; --more) {
    for (int group = 0; group < std::ssize(scenario.groups); ++group) {
      if (scenario.groups[group].count != Count::given)
        add_client(scenario, group, next_process(scenario, group));
    }
  }
  return scenario;
}

Scenario with_clients(const Scenario& scenario, int total) {
  const int open = open_groups(scenario);
  const int missing = total - static_cast<int>(scenario.clients.size());
  return with_more_clients(scenario, open == 0 ? 0 : (missing + open - 1) / open);
}

Scenario with_at_most(Scenario scenario, std::size_t clients) {
  if (scenario.clients.size() <= clients || scenario.groups.size() > 1 ||
      scenario.groups[0].start || scenario.starts_by_wall_clock ||
      scenario.clients[clients].process == scenario.clients[clients - 1].process) {
    return scenario;
  }
  scenario.clients.resize(clients);
  for (Fault& fault : scenario.faults) {
    std::erase_if(fault.clients,
                  [&](int client) { return std::cmp_greater_equal(client, clients); });
  }
  return scenario;
}

Scenario with_only_clients_of(Scenario scenario, const std::vector<int>& groups) {
  for (Fault& fault : scenario.faults) {
    for (const int client : std::exchange(fault.clients, {})) {
      const int group = scenario.clients[client].group;
      if (std::ranges::count(fault.groups, group) == 0) fault.groups.push_back(group);
    }
  }
  scenario.clients.clear();
  for (const int group : groups)
    add_client(scenario, group, static_cast<int>(scenario.clients.size()));
  return scenario;
}

}  // namespace locksim
