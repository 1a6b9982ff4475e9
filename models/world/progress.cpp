#include "models/world/progress.hpp"

#include <algorithm>

#include "models/world/availability.hpp"
#include "models/world/clocks.hpp"
#include "models/world/properties.hpp"

namespace locksim::world {
namespace {

std::optional<RecordKind> record_kind(Report report) {
  switch (report) {
    case Report::attempt:
      return RecordKind::attempt;
    case Report::failed:
      return RecordKind::failed;
    case Report::gave_up:
      return RecordKind::gave_up;
    case Report::granted:
      return RecordKind::granted;
    case Report::renewed:
      return RecordKind::renewed;
    case Report::lost:
      return RecordKind::lost;
    case Report::enter:
      return RecordKind::enter;
    case Report::downgrade:
      return RecordKind::downgrade;
    case Report::leave:
      return RecordKind::leave;
    case Report::releasing:
      return RecordKind::releasing;
    case Report::note:
      return RecordKind::note;
    default:
      return std::nullopt;
  }
}

Sum lease_end(World& world, int client, const Task& task, const Plan& plan) {
  return as_monotonic(world.process_at(client).clock,
                      resolve(plan.value["lease"].number, task.continuation.refs));
}

void record(World& world, int client, const Task& task, const Plan& plan) {
  const auto kind = record_kind(plan.report);
  if (!kind) return;
  Recorder& recorder = *world.recorder;
  Record& record = recorder.client(*kind, client, task.lane);
  const Value value = recorder.spell(plan.value_pattern.fill(task.continuation.refs, world.arena));
  record.text = value.text;
  if (plan.report != Report::note) record.key = world.setup.clients[client].group->keys[plan.key];
  if (plan.report == Report::enter) record.text = plan.reads ? "read" : "write";
  if (!value["token"].is_nil()) record.token = world.step->bounds(value["token"].number).min;
  if (!value["lease"].is_nil()) {
    record.until = recorder.value_of(lease_end(world, client, task, plan)) - monotonic_epoch;
  }
}

Term lease_of(World& world, int client, const Task& task, const Plan& plan) {
  if (world.setup.watch != Watch::lease_exclusion) return {};
  if (!plan.lease_pattern.shape->number) return world.constants.yes;
  const Clock& clock = world.process_at(client).clock;
  const bool monotonic =
      plan.lease_pattern.shape->number->constant < static_cast<double>(wall_epoch) / 2;
  if (monotonic && clock.drift == 0)
    return plan.lease_pattern.fill(task.continuation.refs, world.arena);
  const Sum end = lease_end(world, client, task, plan);
  return world.number(end + drift_error(world, clock, end.constant - monotonic_epoch));
}

void update_hold(World& world, int client, const Task& task, const Plan& plan) {
  Hold& hold = world.client(client).holds[plan.key];
  if (plan.report == Report::attempt && world.setup.tracks_claims && !hold.granted) {
    const Ref claim = world.fresh_token();
    hold.claim = world.token(claim);
    if (world.recorder) world.recorder->token_made(claim, world.client_name(client));
  }
  if (plan.report == Report::granted) hold.granted = true;
  if ((plan.report == Report::granted || plan.report == Report::renewed) && hold.granted) {
    hold.lease = lease_of(world, client, task, plan);
  }
  if (plan.report == Report::releasing || (plan.report == Report::failed && !hold.granted))
    hold = {};
}

// See Reductions::early_end. A run goes on until some client has been seen to get the lock.
bool is_past_contention(const World& world) {
  const Watch watch = world.setup.watch;
  const auto has_main = [](const Client& client) {
    return !client.tasks.empty() && client.tasks[0].lane == main_lane;
  };
  return world.setup.options.reductions.early_end &&
         (world.coverage & entered_critical_section) != 0 &&
         (watch == Watch::mutual_exclusion || watch == Watch::lease_exclusion) &&
         std::ranges::count_if(world.state.clients, has_main) < 2;
}

void set_phase(World& world, Client& client, Phase phase) {
  if (world.setup.phases_matter || world.setup.tracks_claims) client.phase = phase;
}

void set_inside(World& world, Client& client, Access access) {
  world.disturbed |= client.inside != access;
  client.inside = access;
}

}  // namespace

void note_start(World& world, int client) {
  Client& owner = world.client(client);
  owner.started = true;
  set_phase(world, owner, Phase::acquire);
  world.disturbed = true;
  if (!world.recorder) return;
  world.recorder->client(RecordKind::start, client).text =
      world.setup.clients[client].probe ? "probe" : "";
}

void report_progress(World& world, int client, const Task& task, const Plan& plan) {
  Client& owner = world.client(client);
  if (world.recorder) record(world, client, task, plan);
  if (world.setup.tracks_holds) update_hold(world, client, task, plan);
  switch (plan.report) {
    case Report::queueing:
    case Report::attempt:
      // A workload may take a further lock from inside its critical section.
      if (owner.inside == Access::none) set_phase(world, owner, Phase::acquire);
      if (world.setup.phases_matter || world.setup.tracks_claims) {
        owner.key = static_cast<std::uint8_t>(plan.key);
      }
      break;
    case Report::enter:
      set_phase(world, owner, Phase::work);
      set_inside(world, owner, plan.reads ? Access::read : Access::write);
      owner.key = 0;
      world.coverage |= entered_critical_section;
      break;
    case Report::downgrade:
      if (owner.inside != Access::none) owner.inside = Access::read;
      break;
    case Report::leave:
      set_inside(world, owner, Access::none);
      set_phase(world, owner, Phase::release);
      break;
    case Report::releasing:
      if (owner.inside == Access::none) set_phase(world, owner, Phase::release);
      break;
    case Report::gave_up:
    case Report::released:
      if (owner.inside == Access::none) owner.phase = Phase::idle;
      owner.key = 0;
      break;
    default:
      break;
  }
  if (world.setup.clients[client].probe) return judge_probe(world, client, plan);
  judge_report(world, client, task, plan);
}

void note_paused(World& world, int client) {
  for (Waiter& waiter : world.state.globals.queue) waiter.live &= waiter.client != client;
}

void note_main_ended(World& world, int client, bool finished) {
  Client& owner = world.client(client);
  set_inside(world, owner, Access::none);
  owner.phase = Phase::idle;
  owner.key = 0;
  for (Hold& hold : owner.holds) hold = {.claim = hold.claim};
  leave_queue(world, client);
  forget_issues(world, client);
  if (world.recorder && finished) world.recorder->client(RecordKind::finish, client);
  if (world.setup.clients[client].probe || is_past_contention(world)) world.abandon();
}

}  // namespace locksim::world
