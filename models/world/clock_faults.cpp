#include "models/world/clock_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/world/clocks.hpp"
#include "models/world/replication.hpp"
#include "models/world/servers.hpp"
#include "models/world/service_call.hpp"

namespace locksim::world {
namespace {

enum Direction : std::uint8_t { forward, backward };

Millis largest_step(const Fault& fault, int direction) {
  if (fault.kind == FaultKind::clock_skew) return fault.up_to;
  return direction == forward ? fault.forward : fault.backward;
}

Ways directions(const Fault& fault, bool can_be_seen) {
  Ways ways;
  for (const int direction : {forward, backward}) {
    if (can_be_seen && largest_step(fault, direction) > 0) ways.push_back(direction);
  }
  return ways;
}

bool offsets_show(const World& world) { return world.setup.seen(Habit::reads_wall_clock); }

Sum step_clock(World& world, const Fault& fault, int direction, Clock& clock) {
  const Millis most = largest_step(fault, direction);
  Sum size = pick_size(world, direction == forward ? Range{1, most} : Range{-most, -1});
  if (offsets_show(world)) clock.offset = world.number(offset_of(clock) + size);
  return size;
}

/// When an event falls that was `due` by a clock that has now jumped; nothing if that is past.
std::optional<Instant> after_jump(World& world, Instant due, const Sum& size) {
  const Sum moved = Sum::of_instant(due) - size;
  if (world.step->at_most_zero(moved - Sum::of_instant(world.now()) + 1)) return std::nullopt;
  return world.step->at(moved, 0);
}

void move_wait_limits(World& world, int server, const Sum& size) {
  for (int client = 0; client < world.client_count(); ++client) {
    auto& exchanges = world.client(client).exchanges;
    for (std::size_t index = exchanges.size(); index-- > 0;) {
      if (index >= exchanges.size()) continue;
      Exchange& wait = exchanges[index];
      if (wait.server != server || wait.stage != Exchange::Stage::replica_wait ||
          wait.due == no_instant)
        continue;
      if (const auto due = after_jump(world, wait.due, size)) {
        wait.due = *due;
      } else {
        answer_replica_wait(world, client, index, true);
      }
    }
  }
}

RecordKind kind_of(const Fault& fault) {
  return fault.kind == FaultKind::clock_skew ? RecordKind::clock_skew : RecordKind::clock_jump;
}

void describe_step(World& world, Record& record, const Fault& fault, const Sum& size) {
  record.fault = fault.name;
  record.amount = world.recorder->value_of(size);
}

void describe_drift(Record& record, const Fault& fault) {
  record.fault = fault.name;
  record.text = fmt::format("{:g}%", fault.rate * 100);
}

std::uint8_t drift_of(const World& world, const Fault& fault) {
  return static_cast<std::uint8_t>(&fault - world.scenario.faults.data() + 1);
}

}  // namespace

Ways ways_to_jump_client_clock(const World& world, const Fault& fault, int client) {
  return directions(fault, offsets_show(world) && !world.state.clients[client].tasks.empty());
}

Ways ways_to_skew_client_clock(const World& world, const Fault& fault, int client) {
  return directions(fault, offsets_show(world) && world.process_at(client).clock.offset.is_nil());
}

void jump_client_clock(World& world, const Fault& fault, int client, int way) {
  Process& process = world.process_of(client);
  const Sum size = step_clock(world, fault, way, process.clock);
  for (const int member : process.clients) {
    if (world.recorder)
      describe_step(world, world.recorder->client(kind_of(fault), member), fault, size);
    Client& waiting = world.client(member);
    if (!world.scenario.starts_by_wall_clock || waiting.started || waiting.tasks.empty()) continue;
    // A start with a range of its own has no time yet to move.
    const auto& start = world.setup.clients[member].group->start;
    if (start && start->min != start->max) continue;
    Instant& due = waiting.tasks[0].due;
    const std::optional<Instant> moved = after_jump(world, due, size);
    due = moved ? *moved : world.after({0, 0});
  }
}

Ways ways_to_jump_server_clock(const World& world, const Fault& fault, int server) {
  return directions(fault,
                    offsets_show(world) || !world.state.servers[server].data.shape->timers.empty());
}

Ways ways_to_skew_server_clock(const World& world, const Fault& fault, int server) {
  return directions(fault,
                    offsets_show(world) && world.state.servers[server].clock.offset.is_nil());
}

void jump_server_clock(World& world, const Fault& fault, int server, int way) {
  Server& machine = world.server(server);
  Clock clock = machine.clock;
  const Sum size = step_clock(world, fault, way, clock);
  const Served moved = call_service(world, {Function::move_timers, server, world.number(size)});
  machine.data = moved.data;
  machine.clock = clock;
  if (world.recorder) {
    describe_step(world, world.recorder->holdings(kind_of(fault), server), fault, size);
  }
  move_wait_limits(world, server, size);
  for (const Ref overdue : moved.overdue) {
    const auto& timers = machine.data.shape->timers;
    const auto timer =
        std::ranges::find(timers, overdue, [&](auto slot) { return machine.data.refs[slot]; });
    if (timer != timers.end()) fire_timer(world, server, timer - timers.begin());
  }
}

Ways ways_to_drift_client_clock(const World& world, const Fault& /*fault*/, int client) {
  return Ways(world.process_at(client).clock.drift == 0 ? 1 : 0);
}

void drift_client_clock(World& world, const Fault& fault, int client, int /*way*/) {
  world.process_of(client).clock.drift = drift_of(world, fault);
  if (world.recorder)
    describe_drift(world.recorder->client(RecordKind::clock_drift, client), fault);
}

Ways ways_to_drift_server_clock(const World& world, const Fault& /*fault*/, int server) {
  return Ways(world.state.servers[server].clock.drift == 0 ? 1 : 0);
}

void drift_server_clock(World& world, const Fault& fault, int server, int /*way*/) {
  world.server(server).clock.drift = drift_of(world, fault);
  if (world.recorder)
    describe_drift(world.recorder->server(RecordKind::clock_drift, server), fault);
}

}  // namespace locksim::world
