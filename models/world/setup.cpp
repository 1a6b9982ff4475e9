#include "models/world/setup.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace locksim::world {
namespace {

Watch watch_for(const std::string& property) {
  static const std::map<std::string, Watch> watches{
      {"mutual-exclusion", Watch::mutual_exclusion}, {"lease-exclusion", Watch::lease_exclusion},
      {"owner-release", Watch::owner_release},       {"availability", Watch::availability},
      {"fencing-order", Watch::fencing_order},       {"fifo-order", Watch::fifo_order}};
  const auto found = watches.find(property);
  return found == watches.end() ? Watch::program : found->second;
}

template <class Key>
std::vector<std::vector<int>> with_several(const std::map<Key, std::vector<int>>& groups) {
  std::vector<std::vector<int>> classes;
  for (const auto& group : groups) {
    if (group.second.size() > 1) classes.push_back(group.second);
  }
  return classes;
}

}  // namespace

Setup::Setup(const Scenario& checked, std::string watched, const WorldOptions& chosen)
    : scenario(checked), property(std::move(watched)), options(chosen), watch(watch_for(property)) {
  if (scenario.has_database) database = static_cast<int>(scenario.servers.size()) - 1;
  replicated = scenario.deployment.replicas > 0;
  tracks_claims = watch == Watch::owner_release || options.records != nullptr;
  tracks_holds = tracks_claims || watch == Watch::lease_exclusion;
  place_clients();
  sort_faults();
  if (options.reductions.symmetry) find_classes();
  find_time_scale();
  forget_habits();
}

void Setup::place_clients() {
  const auto add = [&](int group, int process, bool probe) {
    ClientSetup client{&scenario.groups[group], group, process, true, probe};
    for (const std::string& key : client.group->keys) {
      const auto index = std::ranges::find(key_names, key) - key_names.begin();
      if (index == std::ssize(key_names)) key_names.push_back(key);
      client.keys.push_back(static_cast<std::uint8_t>(index));
    }
    clients.push_back(std::move(client));
    processes = std::max(processes, process + 1);
  };
  for (const ClientSpec& client : scenario.clients) add(client.group, client.process, false);
  for (int group = 0; watch == Watch::availability && group < std::ssize(scenario.groups);
       ++group) {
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
    by_kind_[static_cast<std::size_t>(fault.kind)] |= bit;
    for (const int client : fault.clients) clients[client].faults |= bit;
    for (const int server : fault.servers) server_faults[server] |= bit;
    phases_matter |= fault.during.has_value();
  }
  using enum FaultKind;
  at_any_moment = ~of_kind(message_delay, message_loss, error_reply);
  if (options.reductions.late_faults) at_any_moment &= ~of_kind(pause);
  // Sentinels start counting when a master falls silent, whether or not anything is held up.
  if (options.reductions.late_faults && !replicated)
    at_any_moment &= ~of_kind(partition, node_stall);
  troubled_servers = of_kind(node_crash, node_stall, partition) != 0;
  can_hang = troubled_servers || of_kind(message_delay, message_loss, manual_failover) != 0;
  clock_faults = of_kind(clock_jump, clock_skew, clock_drift) != 0;
  phases_matter |= of_kind(thread_death, interrupt) != 0 ||
                   (watch != Watch::mutual_exclusion && watch != Watch::lease_exclusion &&
                    watch != Watch::program);
}

void Setup::find_classes() {
  std::map<std::tuple<int, FaultSet, bool>, std::vector<int>> alike_clients;
  for (int index = 0; index < std::ssize(scenario.clients); ++index) {
    const ClientSetup& client = clients[index];
    alike_clients[{client.group_index, client.faults, client.alone}].push_back(index);
  }
  client_classes = with_several(alike_clients);
  std::map<FaultSet, std::vector<int>> alike_servers;
  for (int node = 0; node < scenario.deployment.nodes; ++node) {
    alike_servers[server_faults[node]].push_back(node);
  }
  server_classes = with_several(alike_servers);
}

void Setup::find_time_scale() {
  time_scale = std::max<sim::Millis>(4 * scenario.latency.max, 1);
  for (const ClientGroup& group : scenario.groups) {
    time_scale = std::max({time_scale, group.work.max, group.retry_delay.max});
    const auto ttl = group.lock.settings.find("ttl");
    if (ttl == group.lock.settings.end() || !std::holds_alternative<double>(ttl->second)) continue;
    time_scale = std::max(time_scale, static_cast<sim::Millis>(std::get<double>(ttl->second)));
  }
}

void Setup::discover(Habit habit) {
  if (seen(habit)) return;
  habits_ |= static_cast<unsigned>(habit);
  throw sim::StartOver{};
}

void Setup::forget_habits() {
  // A habit that would change nothing in this scenario counts as seen, which saves starting over.
  unsigned habits = options.reductions.drop_unseen ? 0 : ~static_cast<unsigned>(Habit::picks_nodes);
  if (!clock_faults || replicated) habits |= static_cast<unsigned>(Habit::reads_wall_clock);
  if (server_classes.empty()) habits |= static_cast<unsigned>(Habit::picks_nodes);
  if (can_hang) habits |= static_cast<unsigned>(Habit::blocks);
  if (!replicated) habits |= static_cast<unsigned>(Habit::waits_for_replicas);
  habits_ = habits;
}

}  // namespace locksim::world
