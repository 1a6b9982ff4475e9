#include "models/properties/claims.hpp"

#include "models/properties/monitor.hpp"

namespace locksim::world {
namespace {

void follow_attempt(World& world, const Reported& report) {
  auto& facts = world.client(report.client).facts;
  const std::uint8_t key = world.setup.clients[report.client].keys[report.action.key];
  const bool granted = find_fact(facts, granted_fact, key) != nullptr;
  const Report what = report.action.report;
  if (what == Report::attempt && !granted) {
    set_fact(facts, {claim_fact, key, world.token(world.fresh_token(report.client, nobody))});
  }
  if (what == Report::granted) set_fact(facts, {granted_fact, key});
  if (what == Report::releasing || (what == Report::failed && !granted)) {
    erase_fact(facts, claim_fact, key);
    erase_fact(facts, granted_fact, key);
  }
}

void attach_claim(World& world, const Calling& call) {
  const Client& client = world.state.clients[call.client];
  if (client.phase != Phase::acquire) return;
  const std::uint8_t key = world.setup.clients[call.client].keys[client.key];
  if (const Fact* claim = find_fact(client.facts, claim_fact, key))
    call.message.claim = claim->value;
}

}  // namespace

void track_claims(World& world) {
  world.observe<Reported>([&world](const Reported& report) { follow_attempt(world, report); });
  world.observe<Calling>([&world](const Calling& call) { attach_claim(world, call); });
  // The claim stays: a client that has died never begins to release.
  world.observe<ClientChanged>([&world](const ClientChanged& change) {
    if (!ends_main_task(change)) return;
    remove_where(world.client(change.client).facts,
                 [](const Fact& fact) { return fact.kind == granted_fact; });
  });
}

}  // namespace locksim::world
