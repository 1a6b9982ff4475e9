#pragma once

#include "models/world/state.hpp"

// What makes one state differ from another, listed once for saving, loading and comparing.
//
// A visitor takes: number, flags, term, due (an event's instant), past (a remembered one),
// client and server (indices that symmetry changes), servers (a set of them) and count (the length
// of a list).

namespace locksim::world {

/// Which groups of members are visited.
struct Layout {
  bool clocks = true;
  bool phases = true;
  bool delays = true;
  bool interrupts = true;
  bool claims = true;
  bool replicas = true;
  bool outages = true;
};

template <class Visitor>
void visit(Visitor& visitor, const Layout& layout, Clock& clock) {
  if (!layout.clocks) return;
  visitor.term(clock.offset);
  visitor.number(clock.drift);
}

template <class Visitor>
void visit_facts(Visitor& visitor, Few<Fact, 1>& facts) {
  visitor.count(facts);
  for (Fact& fact : facts) {
    visitor.number(fact.kind);
    visitor.number(fact.key);
    visitor.term(fact.value);
    visitor.number(fact.number);
    visitor.client(fact.client);
  }
}

template <class Visitor>
void visit(Visitor& visitor, const Layout& layout, Task& task) {
  visitor.term(task.continuation);
  visitor.term(task.answer);
  visitor.due(task.due);
  visitor.number(task.connection);
  if (!task.is_main()) {
    visitor.number(task.name);
    visitor.due(task.resume);
  }
  visitor.number(task.status);
  if (task.status == Task::Status::calling) visitor.number(task.yes);
  if (layout.delays) visitor.flags(task.paused);
  if (layout.interrupts) visitor.flags(task.interruptible);
}

/// Without its server, which the caller knows.
template <class Visitor>
void visit(Visitor& visitor, const Layout& layout, Message& message) {
  visitor.term(message.payload);
  visitor.due(message.due);
  visitor.due(message.deadline);
  visitor.number(message.stage);
  bool ordinary =
      message.connection == main_connection && message.slot == 0 && message.resends == 0;
  visitor.flags(ordinary, message.awaited, message.late, message.may_vanish, message.past_cut,
                message.marked, message.repeats);
  if (!ordinary) {
    visitor.number(message.connection);
    visitor.number(message.slot);
    visitor.number(message.resends);
    if (message.resends > 0) visitor.term(message.request);
  }
  if (layout.delays) visitor.flags(message.delayed);
  if (layout.claims) visitor.term(message.claim);
  if (message.stage != Message::Stage::replica_wait) return;
  visitor.number(message.replicas_wanted);
  visitor.flags(message.wants_aof, message.wants_local_aof);
}

template <class Visitor>
void visit(Visitor& visitor, const Layout& layout, Process& process) {
  visitor.term(process.shared);
  visitor.term(process.origin);
  visitor.due(process.resume);
  visit(visitor, layout, process.clock);
}

/// Without its process, its messages and its cuts, which tie it to other actors.
template <class Visitor>
void visit(Visitor& visitor, const Layout& layout, Client& client) {
  visitor.count(client.tasks);
  for (Task& task : client.tasks) visit(visitor, layout, task);
  visitor.term(client.memory);
  visitor.count(client.inbox);
  for (Term& message : client.inbox) visitor.term(message);
  visitor.flags(client.started, client.connection_lost);
  visitor.number(client.inside);
  if (layout.phases) {
    visitor.number(client.phase);
    visitor.number(client.key);
  }
  if (layout.replicas) visitor.server(client.master);
  visit_facts(visitor, client.facts);
}

template <class Visitor>
void visit_replica(Visitor& visitor, const Layout& layout, Server& server) {
  visitor.server(server.upstream);
  visitor.number(server.missed);
  visitor.servers(server.cuts.decided);
  visitor.servers(server.cuts.cut);
  visitor.flags(server.stopped_serving);
  visitor.past(server.silent_since);
  visitor.due(server.follow);
  visitor.due(server.demotion);
  visitor.due(server.stop_serving);
  visitor.count(server.stream);
  for (Write& write : server.stream) {
    visitor.term(write.snapshot);
    visitor.due(write.due);
    visitor.client(write.client);
    visitor.number(write.connection);
    visitor.flags(write.full_sync, write.may_vanish);
    if (layout.delays) visitor.flags(write.delayed);
  }
}

template <class Visitor>
void visit(Visitor& visitor, const Layout& layout, Server& server) {
  visitor.term(server.data);
  visitor.count(server.known_connections);
  for (KnownConnection& known : server.known_connections) {
    visitor.term(known.token);
    visitor.client(known.client);
    visitor.number(known.connection);
  }
  visit(visitor, layout, server.clock);
  if (layout.replicas) visit_replica(visitor, layout, server);
  if (!layout.outages) return;
  visitor.flags(server.down, server.disk_behind);
  visitor.due(server.restart);
  visitor.due(server.stall_end);
  visitor.due(server.heal);
  if (!server.disk_behind) return;
  visitor.term(server.disk);
  visitor.due(server.fsync);
}

/// Without the counts of strikes, which must come first: see Snapshot::fault_counts.
template <class Visitor>
void visit(Visitor& visitor, const Layout& layout, Globals& globals) {
  visitor.flags(globals.faults_over, globals.failover_overdue);
  visitor.term(globals.ledger);
  visitor.due(globals.alarm);
  visit_facts(visitor, globals.facts);
  if (layout.clocks) visitor.due(globals.opening);
  if (!layout.replicas) return;
  visitor.server(globals.master);
  visitor.due(globals.failover);
}

template <class... Flags>
unsigned pack(Flags... flags) {
  unsigned bits = 0;
  ((bits = bits << 1U | static_cast<unsigned>(flags)), ...);
  return bits;
}

}  // namespace locksim::world
