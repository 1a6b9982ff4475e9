#pragma once

#include "models/world/setup.hpp"
#include "models/world/state.hpp"

// What makes one state differ from another, listed once for saving, loading and comparing.
// A member that a scenario never changes is skipped.
//
// A visitor takes: number, flags, term, due (an event's instant), past (a remembered one),
// client (an index that symmetry changes) and count (the length of a list).

namespace locksim::world {

template <class Visitor>
void visit(Visitor& visitor, const Setup& setup, Clock& clock) {
  if (!setup.clock_faults) return;
  visitor.term(clock.offset);
  visitor.number(clock.drift);
}

template <class Visitor>
void visit(Visitor& visitor, const Setup& setup, Task& task) {
  visitor.term(task.continuation);
  visitor.term(task.answer);
  visitor.due(task.due);
  visitor.number(task.lane);
  if (task.lane != main_lane) visitor.number(task.name);
  visitor.number(task.status);
  if (task.status == Task::Status::calling) visitor.number(task.yes);
  if (setup.watch == Watch::availability) visitor.flags(task.paused);
  if (setup.phases_matter) visitor.flags(task.interruptible);
}

/// Without its server, which the caller knows.
template <class Visitor>
void visit(Visitor& visitor, const Setup& setup, Exchange& exchange) {
  visitor.term(exchange.payload);
  visitor.due(exchange.due);
  visitor.due(exchange.deadline);
  visitor.number(exchange.stage);
  bool ordinary = exchange.lane == main_lane && exchange.slot == 0 && exchange.resends == 0;
  visitor.flags(ordinary, exchange.awaited, exchange.late, exchange.delayed, exchange.may_vanish,
                exchange.past_cut, exchange.exposed);
  if (!ordinary) {
    visitor.number(exchange.lane);
    visitor.number(exchange.slot);
    visitor.number(exchange.resends);
    visitor.term(exchange.request);
  }
  if (setup.tracks_claims) visitor.term(exchange.claim);
  if (exchange.stage != Exchange::Stage::replica_wait) return;
  visitor.number(exchange.replicas_wanted);
  visitor.flags(exchange.wants_aof, exchange.wants_local_aof);
}

template <class Visitor>
void visit(Visitor& visitor, const Setup& setup, Process& process) {
  visitor.term(process.shared);
  visitor.due(process.resume);
  visit(visitor, setup, process.clock);
}

/// Without its process, its exchanges and its cuts, which tie it to other actors.
template <class Visitor>
void visit(Visitor& visitor, const Setup& setup, Client& client) {
  visitor.count(client.tasks);
  for (Task& task : client.tasks) visit(visitor, setup, task);
  visitor.term(client.memory);
  visitor.count(client.inbox);
  for (Term& message : client.inbox) visitor.term(message);
  visitor.flags(client.started, client.queueing, client.connection_lost);
  visitor.number(client.inside);
  if (setup.phases_matter) {
    visitor.number(client.phase);
    visitor.number(client.key);
  }
  if (setup.replicated) visitor.number(client.master);
  if (!setup.tracks_holds) return;
  visitor.count(client.holds);
  for (Hold& hold : client.holds) {
    visitor.term(hold.claim);
    visitor.term(hold.lease);
    visitor.flags(hold.granted);
  }
}

template <class Visitor>
void visit_replica(Visitor& visitor, Server& server) {
  visitor.number(server.upstream);
  visitor.number(server.missed);
  visitor.number(server.cuts.decided);
  visitor.number(server.cuts.cut);
  visitor.flags(server.fenced);
  visitor.past(server.silent_since);
  visitor.due(server.follow);
  visitor.due(server.demotion);
  visitor.due(server.fence);
  visitor.count(server.stream);
  for (Write& write : server.stream) {
    visitor.term(write.snapshot);
    visitor.due(write.due);
    visitor.client(write.client);
    visitor.number(write.lane);
    visitor.flags(write.full_sync, write.may_vanish, write.delayed);
  }
}

template <class Visitor>
void visit(Visitor& visitor, const Setup& setup, Server& server) {
  visitor.term(server.data);
  visitor.count(server.links);
  for (Link& link : server.links) {
    visitor.term(link.token);
    visitor.client(link.client);
    visitor.number(link.lane);
  }
  visit(visitor, setup, server.clock);
  if (setup.replicated) visit_replica(visitor, server);
  if (!setup.troubled_servers) return;
  visitor.flags(server.down, server.disk_behind);
  visitor.due(server.restart);
  visitor.due(server.stall_end);
  visitor.due(server.heal);
  if (!server.disk_behind) return;
  visitor.term(server.disk);
  visitor.due(server.fsync);
}

template <class Visitor>
void visit(Visitor& visitor, const Setup& setup, Globals& globals) {
  for (std::size_t fault = 0; fault < setup.scenario.faults.size(); ++fault) {
    visitor.number(globals.strikes[fault]);
  }
  visitor.term(globals.ledger);
  if (setup.clock_faults) visitor.due(globals.opening);
  if (setup.replicated) {
    visitor.number(globals.master);
    visitor.due(globals.failover);
    visitor.flags(globals.failover_overdue);
  }
  if (!setup.phases_matter) return;
  visitor.due(globals.quiet);
  visitor.flags(globals.probing);
  visitor.count(globals.queue);
  for (Waiter& waiter : globals.queue) {
    visitor.client(waiter.client);
    visitor.number(waiter.key);
    visitor.flags(waiter.live);
  }
  visitor.count(globals.issues);
  for (Issue& issue : globals.issues) {
    visitor.client(issue.client);
    visitor.number(issue.key);
    visitor.number(issue.number);
  }
}

template <class... Flags>
unsigned pack(Flags... flags) {
  unsigned bits = 0;
  ((bits = bits << 1U | static_cast<unsigned>(flags)), ...);
  return bits;
}

}  // namespace locksim::world
