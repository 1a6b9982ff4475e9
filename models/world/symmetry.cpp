#include "models/world/symmetry.hpp"

#include <algorithm>
#include <numeric>

#include "models/world/events.hpp"
#include "models/world/fields.hpp"

namespace locksim::world {
namespace {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  return (std::rotl(hash, 23) + word + 1) * 0x9E3779B97F4A7C15U;
}

/// Sums up what renaming does not change.
struct Signer {
  std::uint64_t hash = 0;
  Instant instant = no_instant;
  std::vector<std::uint64_t>* token_holders = nullptr;
  std::uint64_t holder = 0;

  void number(auto value) { hash = hash * 31 + static_cast<std::uint64_t>(value); }
  void flags(auto... values) { number(pack(values...)); }
  void count(const auto& items) { number(items.size()); }
  void client(int /*index*/) {}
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
struct Painter {
  std::vector<std::uint64_t>& words;
  std::vector<Instant>& instants;

  void number(auto value) { words.push_back(static_cast<std::uint64_t>(value)); }
  void flags(auto... values) { number(pack(values...)); }
  void count(const auto& items) { number(items.size()); }
  void client(int index) { number(index); }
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

Symmetry::Symmetry(World& world)
    : clients(world.client_count()),
      servers(world.server_count()),
      world_(world),
      client_signatures_(clients.size()),
      server_signatures_(servers.size()) {
  std::iota(clients.begin(), clients.end(), 0);
  std::iota(servers.begin(), servers.end(), 0);
  client_places = clients;
  server_places = servers;
}

void Symmetry::sign() {
  const Setup& setup = world_.setup;
  State& state = world_.state;
  token_holders_.assign(state.globals.next_token, 0);
  ties_.assign(clients.size() * servers.size(), {});
  for (int index = 0; index < world_.client_count(); ++index) {
    Client& client = state.clients[index];
    Signer own{.token_holders = &token_holders_, .holder = bit_of(index)};
    visit(own, setup, client);
    visit(own, setup, state.processes[client.process]);
    for (Exchange& exchange : client.exchanges) {
      Signature& signature = tie(index, exchange.server);
      Signer signer{signature.hash, signature.instant, &token_holders_, own.holder};
      visit(signer, setup, exchange);
      signature = {signer.hash, signer.instant};
      if (own.instant >= any_time) own.instant = signer.instant;
    }
    client_signatures_[index] = {own.hash, own.instant};
  }
  for (int index = 0; index < world_.server_count(); ++index) {
    Server& server = state.servers[index];
    Signer signer;
    visit(signer, setup, server);
    const std::vector<std::uint32_t>& timers = server.data.shape->timers;
    server_signatures_[index] = {signer.hash,
                                 timers.empty() ? signer.instant : server.data.refs[timers[0]].id};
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

void Symmetry::arrange(sim::Timings& timings) {
  const Setup& setup = world_.setup;
  const bool nodes_alike = !setup.seen(Habit::picks_nodes);
  if (setup.client_classes.empty() && setup.server_classes.empty()) return;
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
  sort_classes(setup.client_classes, client_signatures_, timings, clients, client_places);

  if (!nodes_alike) {
    std::iota(servers.begin(), servers.end(), 0);
    server_places = servers;
    return;
  }
  for (int server = 0; server < world_.server_count(); ++server) {
    Signature& signature = server_signatures_[server];
    for (const int client : clients) {
      signature.hash = mix(signature.hash, tie(client, server).hash);
      if (signature.instant >= any_time) signature.instant = tie(client, server).instant;
    }
  }
  sort_classes(setup.server_classes, server_signatures_, timings, servers, server_places);
}

void Symmetry::portray(int server, Portrait& portrait) {
  portrait.words.clear();
  portrait.instants.clear();
  Painter painter{portrait.words, portrait.instants};
  visit(painter, world_.setup, world_.state.servers[server]);
  for (Client& client : world_.state.clients) {
    painter.flags(client.cuts.is_decided(server), client.cuts.is_cut(server));
    for (Exchange& exchange : client.exchanges) {
      if (exchange.server != server) continue;
      painter.number(1);
      visit(painter, world_.setup, exchange);
    }
    painter.number(0);
  }
}

bool Symmetry::are_mirror_images(sim::Timings& timings, const std::vector<std::uint8_t>& uses) {
  const auto& [left, right] = portraits_;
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
  const Setup& setup = world_.setup;
  std::uint64_t mirrored_clients = 0;
  for (const std::vector<int>& members : setup.client_classes) {
    bool found = false;
    for (const int client : members) {
      if (client < 64 && waits_untouched(world_, client) && std::exchange(found, true)) {
        mirrored_clients |= bit_of(client);
      }
    }
  }
  std::uint32_t mirrored_servers = 0;
  for (const std::vector<int>& members : setup.server_classes) {
    for (std::size_t i = 0; i < members.size() && !setup.seen(Habit::picks_nodes); ++i) {
      portray(members[i], portraits_[i % 2]);
      if (i > 0 && are_mirror_images(timings, uses)) mirrored_servers |= 1U << members[i];
    }
  }
  for (sim::Event& event : events) {
    const EventKey key = EventKey::of(event.id);
    int server = nobody;
    if (key.kind == EventKind::wake || key.kind == EventKind::client_fault) {
      event.redundant = key.actor < 64 && (mirrored_clients & bit_of(key.actor)) != 0;
    } else if (key.kind == EventKind::arrival) {
      server = world_.state.clients[key.actor].exchanges[key.index].server;
    } else if (key.kind == EventKind::timer || key.kind == EventKind::server_fault) {
      server = key.actor;
    }
    if (server != nobody) event.redundant = (mirrored_servers >> server & 1U) != 0;
  }
}

}  // namespace locksim::world
