#include "models/world/setup.hpp"

#include <algorithm>

namespace locksim::world {

Setup::Setup(const Scenario& checked, const RuleOptions& chosen)
    : scenario(checked), options(chosen), replicated(checked.deployment.replicas > 0) {
  if (scenario.has_database) database = static_cast<int>(scenario.servers.size()) - 1;
  place_clients();
  sort_faults();
}

void Setup::place_clients() {
  const auto add = [&](int group, int process, bool newcomer) {
    ClientSetup client{&scenario.groups[group], group, process, true, newcomer};
    for (const std::string& key : client.group->keys) {
      const auto index = std::ranges::find(key_names, key) - key_names.begin();
      if (index == std::ssize(key_names)) key_names.push_back(key);
      client.keys.push_back(static_cast<std::uint8_t>(index));
    }
    clients.push_back(std::move(client));
    processes = std::max(processes, process + 1);
  };
  for (const ClientSpec& client : scenario.clients) add(client.group, client.process, false);
  for (int group = 0; options.newcomers && group < std::ssize(scenario.groups); ++group) {
    add(group, processes, true);
  }
  for (ClientSetup& client : clients) {
    client.alone = std::ranges::count(clients, client.process, &ClientSetup::process) == 1;
  }
}

void Setup::sort_faults() {
  server_faults.resize(scenario.servers.size());
  for (std::size_t index = 0; index < scenario.faults.size(); ++index) {
    const Fault& fault = scenario.faults[index];
    const FaultSet bit = FaultSet{1} << index;
    by_kind_.at(static_cast<std::size_t>(fault.kind)) |= bit;
    for (const int client : fault.clients) clients[client].faults |= bit;
    for (const int server : fault.servers) server_faults[server] |= bit;
    if (fault.during) phased_faults |= bit;
  }
  using enum FaultKind;
  troubled_servers = of_kind(node_crash, node_stall, partition) != 0;
  can_hang = troubled_servers || of_kind(message_delay, message_loss, manual_failover) != 0;
  clock_faults = of_kind(clock_jump, clock_skew, clock_drift) != 0;
}

}  // namespace locksim::world
