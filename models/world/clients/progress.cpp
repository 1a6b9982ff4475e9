#include "models/world/clients/progress.hpp"

namespace locksim::world {

void note_start(World& world, int client) {
  Client& owner = world.client(client);
  owner.started = true;
  owner.phase = Phase::acquire;
  world.tell(ClientChanged{ClientChanged::Kind::started, client});
}

Phase phase_after(const Client& client, Report report) {
  if (report == Report::enter) return Phase::work;
  if (report == Report::leave) return Phase::release;
  if (client.inside != Access::none) return client.phase;
  if (report == Report::attempt || report == Report::queueing) return Phase::acquire;
  if (report == Report::releasing) return Phase::release;
  return report == Report::gave_up || report == Report::released ? Phase::idle : client.phase;
}

void report_progress(World& world, int client, const Task& task, const ActionPattern& action) {
  Client& owner = world.client(client);
  const Report report = action.report;
  if (report == Report::broke) {
    return world.tell(Checked{client, action.property, world.fill(action.value_pattern, task)});
  }
  owner.phase = phase_after(owner, report);
  if (report == Report::attempt) owner.key = static_cast<std::uint8_t>(action.key);
  if (owner.phase != Phase::acquire) owner.key = 0;
  if (report == Report::enter) owner.inside = action.reads ? Access::read : Access::write;
  if (report == Report::downgrade && owner.inside != Access::none) owner.inside = Access::read;
  if (report == Report::leave) owner.inside = Access::none;
  world.tell(Reported{client, task, action});
}

void note_main_ended(World& world, int client, bool finished) {
  Client& owner = world.client(client);
  owner.inside = Access::none;
  owner.phase = Phase::idle;
  owner.key = 0;
  using enum ClientChanged::Kind;
  world.tell(ClientChanged{finished ? main_finished : main_died, client});
}

}  // namespace locksim::world
