// Leaves out: states that differ only in which of some alike clients, or nodes, is which. Such
// actors are saved in an order that depends on their state, and of two that are mirror images only
// the first one's events are tried.
//
// Sound because clients of one group that the same faults strike run the same code, and so do
// replicas, and independent nodes for as long as no program names one. Any order is sound; a good
// one makes mirror images equal.

#include "models/reductions/symmetry.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "models/world/event_key.hpp"

namespace locksim::world {
namespace {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  return (std::rotl(hash, 23) + word + 1) * 0x9E3779B97F4A7C15U;
}

/// Sums up what renaming does not change.
struct Hasher {
  std::uint64_t hash = 0;
  Instant instant = no_instant;
  std::vector<std::uint64_t>* token_holders = nullptr;
  std::uint64_t holder = 0;

  void number(auto value) { hash = hash * 31 + static_cast<std::uint64_t>(value); }
  void flags(auto... values) { number(pack(values...)); }
  void count(const auto& items) { number(items.size()); }
  void client(int /*index*/) {}
  void server(int index) { number(index <= 0 ? index : 1); }
  void servers(std::uint16_t set) { number(std::popcount(set)); }
  void past(Instant value) { number(value == no_instant); }
  void due(Instant value) {
    number(value == no_instant);
    if (instant >= any_time) instant = value;
  }
  void term(const Term& term) {
    if (term.is_nil()) return number(0);
    hash = mix(hash, term.shape->hash);
    if (holder == 0) return;
    for (const Ref ref : term.atoms()) {
      if (ref.kind == Ref::token) (*token_holders)[ref.id] |= holder;
    }
  }
};

/// Writes out everything, with the instants apart.
struct Serializer {
  std::vector<std::uint64_t>& words;
  std::vector<Instant>& instants;

  void number(auto value) { words.push_back(static_cast<std::uint64_t>(value)); }
  void flags(auto... values) { number(pack(values...)); }
  void count(const auto& items) { number(items.size()); }
  void client(int index) { number(index); }
  void server(int index) { number(index); }
  void servers(std::uint16_t set) { number(set); }
  void past(Instant value) { due(value); }
  void due(Instant value) {
    number(std::max(value, any_time - 1));
    if (value < any_time) instants.push_back(value);
  }
  void term(const Term& term) {
    number(term.shape->id);
    for (const Ref ref : term.atoms()) {
      if (ref.kind == Ref::instant) {
        instants.push_back(ref.id);
      } else {
        number(ref.id);
      }
    }
  }
};

template <class Signatures>
void sort_classes(const std::vector<std::vector<int>>& classes, const Signatures& signatures,
                  sim::Timings& timings, std::vector<int>& order, std::vector<int>& places) {
  const auto before = [&](int left, int right) {
    const auto& [left_hash, left_instant] = signatures[left];
    const auto& [right_hash, right_instant] = signatures[right];
    if (left_hash != right_hash) return left_hash < right_hash;
    return left_instant < any_time && right_instant < any_time &&
           timings.tends_earlier(left_instant, right_instant);
  };
  // An insertion sort, since little moves in one step and `tends_earlier` is no strict order.
  for (const std::vector<int>& members : classes) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      std::size_t place = i;
      for (; place > 0 && before(members[i], order[members[place - 1]]); --place) {
        order[members[place]] = order[members[place - 1]];
      }
      order[members[place]] = members[i];
    }
    for (const int place : members) places[order[place]] = place;
  }
}

template <class Key>
std::vector<std::vector<int>> with_several(const std::map<Key, std::vector<int>>& groups) {
  std::vector<std::vector<int>> classes;
  for (const auto& group : groups) {
    if (group.second.size() > 1) classes.push_back(group.second);
  }
  return classes;
}

std::uint64_t bit_of(int client) {
  return std::uint64_t{1} << (static_cast<unsigned>(client) % 64);
}

bool waits_untouched(const World& world, int index) {
  const Client& client = world.state.clients[index];
  const Clock& clock = world.process_at(index).clock;
  return !client.started && world.setup.clients[index].alone && !client.tasks.empty() &&
         client.tasks[0].due == any_time && clock.offset.is_nil() && clock.drift == 0;
}

}  // namespace

Symmetry::Symmetry(World& world, const Layout& layout, const UsedFeatures& features, bool enabled)
    : world_(world),
      layout_(layout),
      features_(features),
      order_(world),
      client_signatures_(world.client_count()),
      server_signatures_(world.server_count()) {
  if (enabled) find_classes();
}

void Symmetry::find_classes() {
  const Setup& setup = world_.setup;
  std::map<std::tuple<int, FaultSet, bool>, std::vector<int>> alike_clients;
  for (int index = 0; index < std::ssize(world_.scenario.clients); ++index) {
    const ClientSetup& client = setup.clients[index];
    alike_clients[{client.group_index, client.faults, client.alone}].push_back(index);
  }
  client_classes_ = with_several(alike_clients);
  std::map<FaultSet, std::vector<int>> alike_servers;
  // The first master stays in its place, which is where a client that has ended looks for it.
  const Deployment& deployment = world_.scenario.deployment;
  // Schedules pick replicas by number, so only runs that are never replayed may swap them.
  const int replicas = setup.options.crowd_counts > 0 ? deployment.replicas : 0;
  for (int node = setup.replicated ? 1 : 0; node < deployment.nodes + replicas; ++node) {
    alike_servers[setup.server_faults[node]].push_back(node);
  }
  server_classes_ = with_several(alike_servers);
}

void Symmetry::sign() {
  State& state = world_.state;
  token_holders_.assign(state.globals.next_token, 0);
  ties_.assign(order_.clients.size() * order_.servers.size(), {});
  for (int index = 0; index < world_.client_count(); ++index) {
    Client& client = state.clients[index];
    Hasher own{.token_holders = &token_holders_, .holder = bit_of(index)};
    visit(own, layout_, client);
    visit(own, layout_, state.processes[client.process]);
    for (Message& message : client.messages) {
      Signature& signature = tie(index, message.server);
      Hasher hasher{signature.hash, signature.instant, &token_holders_, own.holder};
      visit(hasher, layout_, message);
      signature = {hasher.hash, hasher.instant};
      if (own.instant >= any_time) own.instant = hasher.instant;
    }
    client_signatures_[index] = {own.hash, own.instant};
  }
  for (int index = 0; index < world_.server_count(); ++index) {
    Server& server = state.servers[index];
    Hasher hasher;
    visit(hasher, layout_, server);
    if (world_.setup.replicated) {
      const Cuts& cuts = state.servers[0].cuts;
      hasher.flags(index == state.globals.master, cuts.is_decided(index), cuts.is_cut(index));
    }
    const std::vector<std::uint32_t>& timers = server.data.shape->timers;
    server_signatures_[index] = {hasher.hash,
                                 timers.empty() ? hasher.instant : server.data.refs[timers[0]].id};
    std::uint64_t weight = 1;
    for (const Ref ref : server.data.atoms()) {
      weight *= 0x100000001B3U;
      if (ref.kind != Ref::token) continue;
      for (std::uint64_t holders = token_holders_[ref.id]; holders != 0; holders &= holders - 1) {
        tie(std::countr_zero(holders), index).hash += weight;
      }
    }
    for (int client = 0; server.heal != no_instant && client < world_.client_count(); ++client) {
      const Client& other = state.clients[client];
      tie(client, index).hash += pack(other.cuts.is_decided(index), other.cuts.is_cut(index));
    }
  }
}

const Arrangement& Symmetry::arrange(sim::Timings& timings) {
  const bool nodes_alike = !features_.has(Feature::named_nodes);
  if (client_classes_.empty() && server_classes_.empty()) return order_;
  sign();
  for (int client = 0; client < world_.client_count(); ++client) {
    std::uint64_t total = 0;
    for (int server = 0; server < world_.server_count(); ++server) {
      const std::uint64_t where = server_signatures_[server].hash + (nodes_alike ? 0 : server);
      const std::uint64_t hash = mix(mix(0, where), tie(client, server).hash);
      total += hash ^ hash >> 29U;
    }
    client_signatures_[client].hash = mix(client_signatures_[client].hash, total);
  }
  sort_classes(client_classes_, client_signatures_, timings, order_.clients, order_.client_places);

  if (!nodes_alike) {
    std::iota(order_.servers.begin(), order_.servers.end(), 0);
    order_.server_places = order_.servers;
    return order_;
  }
  for (int server = 0; server < world_.server_count(); ++server) {
    Signature& signature = server_signatures_[server];
    for (const int client : order_.clients) {
      signature.hash = mix(signature.hash, tie(client, server).hash);
      if (signature.instant >= any_time) signature.instant = tie(client, server).instant;
    }
  }
  sort_classes(server_classes_, server_signatures_, timings, order_.servers, order_.server_places);
  return order_;
}

void Symmetry::encode_node(int server, Encoding& encoding) {
  encoding.words.clear();
  encoding.instants.clear();
  Serializer serializer{encoding.words, encoding.instants};
  visit(serializer, layout_, world_.state.servers[server]);
  for (Client& client : world_.state.clients) {
    serializer.flags(client.cuts.is_decided(server), client.cuts.is_cut(server));
    for (Message& message : client.messages) {
      if (message.server != server) continue;
      serializer.number(1);
      visit(serializer, layout_, message);
    }
    serializer.number(0);
  }
}

bool Symmetry::are_mirror_images(sim::Timings& timings, const std::vector<std::uint8_t>& uses) {
  const auto& [left, right] = encodings_;
  if (left.words != right.words) return false;
  Few<std::pair<Instant, Instant>, 8> pairs;
  for (std::size_t i = 0; i < left.instants.size(); ++i) {
    if (left.instants[i] == right.instants[i]) continue;
    if (uses[left.instants[i]] > 1 || uses[right.instants[i]] > 1) return false;
    pairs.emplace_back(left.instants[i], right.instants[i]);
  }
  return timings.interchangeable({pairs.data(), pairs.size()});
}

void Symmetry::mark_redundant(std::span<sim::Event> events, sim::Timings& timings,
                              const std::vector<std::uint8_t>& uses) {
  std::uint64_t mirrored_clients = 0;
  for (const std::vector<int>& members : client_classes_) {
    bool found = false;
    for (const int client : members) {
      if (client < 64 && waits_untouched(world_, client) && std::exchange(found, true)) {
        mirrored_clients |= bit_of(client);
      }
    }
  }
  std::uint32_t mirrored_servers = 0;
  // What tells replicas apart is kept in other servers too.
  const bool has_mirror_nodes = !world_.setup.replicated && !features_.has(Feature::named_nodes);
  for (const std::vector<int>& members : server_classes_) {
    for (std::size_t i = 0; i < members.size() && has_mirror_nodes; ++i) {
      encode_node(members[i], encodings_[i % 2]);
      if (i > 0 && are_mirror_images(timings, uses)) mirrored_servers |= 1U << members[i];
    }
  }
  for (sim::Event& event : events) {
    const EventKey key = EventKey::of(event.id);
    int server = nobody;
    if (key.kind == EventKind::wake || key.kind == EventKind::client_fault) {
      event.redundant = key.actor < 64 && (mirrored_clients & bit_of(key.actor)) != 0;
    } else if (key.kind == EventKind::arrival) {
      server = world_.state.clients[key.actor].messages[key.index].server;
    } else if (key.kind == EventKind::timer || key.kind == EventKind::server_fault) {
      server = key.actor;
    }
    if (server != nobody) event.redundant = (mirrored_servers >> server & 1U) != 0;
  }
}

}  // namespace locksim::world
