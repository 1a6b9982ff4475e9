#include "analysis/confirm/topology.hpp"

#include "models/value/oracle.hpp"

namespace locksim::confirm {

Topology::Topology(const std::filesystem::path& program, const ConfirmPlan& plan) : plan_(plan) {
  for (const auto* names : {&plan.masters, &plan.replicas}) {
    for (const std::string& name : *names) {
      nodes_[name].server = std::make_unique<RealServer>(program, wall_epoch);
      prepare(name);
    }
  }
  for (const std::string& name : plan.replicas) {
    follow(name, plan.masters[0]);
    replicate(name, plan.masters[0], std::nullopt);
  }
}

// On Redis 7.0 even logging in makes WAIT cover all earlier writes, so it comes before any.
void Topology::open_waiting_clients(const std::string& name) {
  for (const auto& [host, connection] : plan_.waiting) {
    if (host == name) client(name, connection);
  }
}

void Topology::prepare(const std::string& name) {
  open_waiting_clients(name);
  if (!plan_.waits_for_aof) return;
  RealServer& started = server(name);
  started.control({"CONFIG", "SET", "appendonly", "yes"});
  wait_until("a server to start its AOF",
             [&] { return started.info("persistence", "aof_rewrite_in_progress") == "0"; });
}

Topology::Node& Topology::node(const std::string& name) {
  if (!has(name)) throw ServerTrouble("there is no Redis server called " + name);
  return nodes_.at(name);
}

bool Topology::is_master(const std::string& name) const { return nodes_.at(name).master.empty(); }

RealClient& Topology::client(const std::string& name, std::int64_t connection) {
  return node(name).clients.try_emplace(connection, server(name)).first->second;
}

void Topology::close(const std::string& name, std::int64_t connection) {
  if (node(name).clients.erase(connection) > 0) server(name).settle();
}

void Topology::mark(const std::string& name, std::size_t step) {
  if (!is_master(name) || !server(name).is_up()) return;
  const std::int64_t offset = stream_offset(server(name));
  node(name).offsets[step] = offset;
  for (auto& entry : nodes_) {
    Node& other = entry.second;
    if (other.master == name && other.relay) other.relay->collect(offset);
  }
}

void Topology::replicate(const std::string& name, const std::string& master,
                         std::optional<std::size_t> step) {
  Node& replica = node(name);
  if (replica.master != master || !replica.relay) follow(name, master);
  if (!replica.relay) throw ServerTrouble(master + " is down, so nothing can be copied from it");
  const auto& offsets = node(master).offsets;
  if (!step) return replica.relay->release(0);
  // A step from before the master's restart has no offset, and has been dealt with.
  const auto after = offsets.upper_bound(*step);
  if (after != offsets.begin()) replica.relay->release(std::prev(after)->second);
}

void Topology::follow(const std::string& name, const std::string& master) {
  Node& replica = node(name);
  if (name == master) throw ServerTrouble("a server cannot follow itself");
  replica.master = master;
  replica.clients.clear();
  if (!replica.server->is_up() || !server(master).is_up() || !is_master(master)) return;
  replica.relay = std::make_unique<Relay>(server(master), *replica.server);
}

void Topology::promote(const std::string& name) {
  server(name).control({"REPLICAOF", "NO", "ONE"});
  node(name).relay.reset();
  node(name).master.clear();
  open_waiting_clients(name);
  relink_replicas(name);
}

void Topology::crash(const std::string& name) {
  server(name).kill();
  node(name).relay.reset();
  node(name).clients.clear();
}

void Topology::restart(const std::string& name, Disk disk) {
  if (server(name).is_up()) throw ServerTrouble(name + " cannot restart, since it is up");
  server(name).start(disk);
  prepare(name);
  node(name).offsets.clear();
  if (!is_master(name)) return follow(name, node(name).master);
  relink_replicas(name);
}

void Topology::relink_replicas(const std::string& name) {
  for (const auto& [other, state] : nodes_) {
    if (state.master == name) follow(other, name);
  }
}

}  // namespace locksim::confirm
