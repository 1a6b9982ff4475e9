// Besides what the crowd can do, one client's runs can show that no pair breaks a property:
//
// - Exclusion. If every holder has a token of its own in most masters' views, and no such view has
//   another's beside it, two holders would need a view that has the tokens of both. A master that
//   is down counts with the view that it had when it crashed.
// - Owner-release. If a client changes only keys that hold its own tokens and no others, nobody
//   ever touches a key that has another's grant in it. Raising a counter takes nothing from anyone.
// - Availability. If each client is gone without a trace once things have been quiet for long
//   enough, then all are, and the newcomer is alone with views that hold no token.

#include "models/reductions/crowd/learning.hpp"

#include <algorithm>

#include "models/world/clients/gathering.hpp"

namespace locksim::world {
namespace {

constexpr int own_client = 0;

int source_of(const Outline::Slot& slot, Term after, const Outline& old_view, Term before) {
  const auto is_same = [&](const Outline::Slot& old) {
    if (slot.number && old.number)
      return resolve(*slot.number, after.refs) == resolve(*old.number, before.refs);
    return !slot.number && !old.number && after.refs[slot.position] == before.refs[old.position];
  };
  const auto found = std::ranges::find_if(old_view.slots, is_same);
  return found == old_view.slots.end() ? nobody : static_cast<int>(found - old_view.slots.begin());
}

}  // namespace

Learning::Learning(const ReducedWorld& reduced, Views& views, CrowdKnowledge& knowledge,
                   PropertyKind property)
    : world_(reduced.world),
      monitor_(reduced.monitor),
      views_(views),
      knowledge_(knowledge),
      judges_ownership_(property == PropertyKind::owner_release && !knowledge.plan.tracks_claims),
      judges_holders_(is_exclusion(property) || knowledge.plan.guards_database) {
  world_.observe<RequestRan>([this](const RequestRan& request) { on_request(request); });
  if (judges_ownership_)
    world_.observe<Reported>([this](const Reported& report) { vet_grant(report); });
  if (!judges_holders_) return;
  world_.observe<CodeRan>([this](const CodeRan& code) { learn_step(code); });
  world_.observe<FaultStruck>([this](const FaultStruck&) { owned_before_fault_ = owned_views(); });
  world_.observe<ServerChanged>([this](const ServerChanged& change) { on_server(change); });
  world_.observe<Reported>([this](const Reported&) { review_holder(); });
  world_.observe<ClientChanged>([this](const ClientChanged& change) {
    if (change.kind == ClientChanged::Kind::clock_stepped) review_holder();
  });
}

bool Learning::has_foreign_token(Term term) const {
  return std::ranges::any_of(
      term.atoms(), [&](Ref ref) { return ref.kind == Ref::token && !is_followed(world_, ref); });
}

void Learning::on_request(const RequestRan& request) {
  if (request.client != own_client || request.message.stage == Message::Stage::close) return;
  const int server = request.message.server;
  vet_reach(request);
  auto& facts = world_.state.clients[own_client].facts;
  if (request.wrote && !views_.is_database(server) &&
      find_fact(facts, nothing_stored_fact, 0) != nullptr)
    erase_fact(world_.client(own_client).facts, nothing_stored_fact, 0);
  for (const Term& message : request.reached.published) knowledge_.add_message(message.shape);
  const Term after = world_.state.servers[server].data;
  if (after == before_) return;
  if (views_.is_database(server) && knowledge_.plan.guards_database &&
      world_.state.clients[own_client].inside != Access::write) {
    throw Unprovable{"a client changes the database from outside the critical section"};
  }
  learn_change(server, before_, after);
}

void Learning::vet_grant(const Reported& report) {
  if (report.client != own_client) return;
  auto& facts = world_.client(own_client).facts;
  if (report.action.report == Report::attempt) set_fact(facts, {nothing_stored_fact});
  if (report.action.report == Report::granted &&
      find_fact(facts, nothing_stored_fact, 0) != nullptr)
    throw Unprovable{"a grant may store nothing"};
  if (report.action.report == Report::failed || report.action.report == Report::reentered)
    erase_fact(facts, nothing_stored_fact, 0);
}

void Learning::vet_reach(const RequestRan& request) {
  const Reached& reached = request.reached;
  if (has_foreign_token(reached.named)) throw Unprovable{"a client uses a key named after another"};
  for (const Ref name : reached.named.atoms()) {
    if (!knowledge_.plan.forgets_all_views || name.kind != Ref::token) continue;
    const auto atoms = request.message.payload.atoms();
    const auto slot = static_cast<std::size_t>(std::ranges::find(atoms, name) - atoms.begin());
    if (slot >= std::min<std::size_t>(atoms.size(), 64))
      throw Unprovable{"a script looks up a key's name"};
    knowledge_.add_naming_slots(request.message.payload.shape, slot_bit(slot));
  }
  if (judges_ownership_ && (reached.changed_unsigned || has_foreign_token(reached.changed)))
    throw Unprovable{"a client can change a key that holds no token of its own"};
  // These change what the other client's monitor remembers, which a move cannot do.
  for (const auto& [key, claim, effect, by] : request.grant_changes) {
    using enum GrantEffect::Kind;
    const bool is_queue = effect.kind == stored || effect.kind == counted ||
                          effect.kind == popped || (effect.contended && effect.ordered);
    if (is_queue && !is_followed(world_, claim)) throw Unprovable{"clients wait in a queue"};
  }
}

void Learning::learn_change(int server, Term before, Term after) {
  const Outline& old_view = views_.outline(server, before);
  const Outline& new_view = views_.outline(server, after);
  knowledge_.add_view(new_view.shape, views_.is_database(server));
  Move move{views_.is_database(server), old_view.shape, new_view.shape};
  bool changes = old_view.shape != new_view.shape;
  for (std::size_t slot = 0; slot < new_view.slots.size(); ++slot) {
    const int source = source_of(new_view.slots[slot], after, old_view, before);
    move.sources.push_back(source);
    changes |= std::cmp_not_equal(source, slot);
    if (source == nobody && new_view.shape->kinds[slot] == Ref::token &&
        !is_followed(world_, after.refs[new_view.slots[slot].position])) {
      throw Unprovable{"a client stores another's token"};
    }
  }
  const std::uint64_t own = followed_slots(world_, before);
  if (!changes || knowledge_.plan.forgets_all_views || (old_view.shared_tokens & ~own) == 0) return;
  for (std::size_t slot = 0; slot < old_view.slots.size(); ++slot) {
    const Outline::Slot& old = old_view.slots[slot];
    if (!old.number && (own & slot_bit(old.position)) != 0) move.own_slots |= slot_bit(slot);
    move.leads.push_back(world_.step->bounds(lead_of(world_, old, before)));
  }
  for (std::size_t slot = 0; slot < new_view.slots.size(); ++slot) {
    const bool is_new = move.sources[slot] == nobody;
    move.leads.push_back(is_new ? world_.step->bounds(lead_of(world_, new_view.slots[slot], after))
                                : sim::Extent());
  }
  knowledge_.add_move(std::move(move));
}

void Learning::learn_step(const CodeRan& code) {
  const Shape* after = code.task.continuation.shape;
  if (!code.task.is_main() || !steps_.emplace(code.before.shape, after).second) return;
  const auto place = [&](const Shape* shape) {
    return world_.program->place_of(decode(shape->text));
  };
  const ActionPattern& action = world_.action_of(code.task);
  knowledge_.add_step(place(code.before.shape), place(after),
                      action.kind == Action::Kind::report && action.report == Report::enter);
}

/// Of the masters that are up.
int Learning::owned_views() {
  int owned = 0;
  for (int node = 0; node < world_.scenario.deployment.nodes; ++node) {
    const int index = world_.state.globals.master + node;
    const Server& server = world_.state.servers[index];
    const std::uint64_t tokens = server.down ? 0 : views_.outline(index, server.data).shared_tokens;
    owned += tokens != 0 && (tokens & ~followed_slots(world_, server.data)) == 0 ? 1 : 0;
  }
  return owned;
}

std::int64_t Learning::crashed_owned() const {
  const Fact* fact = find_fact(world_.state.clients[own_client].facts, crashed_owned_fact, 0);
  return fact == nullptr ? 0 : fact->number;
}

// Symmetry moves servers about, so any restart is taken for that of one that counted.
void Learning::on_server(const ServerChanged& change) {
  using enum ServerChanged::Kind;
  if (change.kind != crashed && change.kind != restarted && change.kind != promoted) return;
  std::int64_t count = change.kind == promoted ? 0 : crashed_owned();
  count += change.kind == crashed ? owned_before_fault_ - owned_views() : -1;
  auto& facts = world_.client(own_client).facts;
  erase_fact(facts, crashed_owned_fact, 0);
  if (count > 0) set_fact(facts, {.kind = crashed_owned_fact, .number = count});
}

void Learning::review_holder() {
  if (!judges_holders_ || world_.state.clients[own_client].inside == Access::none) return;
  FaultSet struck = 0;
  for (std::size_t fault = 0; fault < world_.scenario.faults.size(); ++fault) {
    if (world_.state.globals.strikes.at(fault) > 0) struck |= FaultSet{1} << fault;
  }
  if (knowledge_.can_weaken(struck) || owned_views() + crashed_owned() >= majority_of(world_))
    return;
  if (knowledge_.plan.guards_database) throw Unprovable{"the lock may not guard the database"};
  if (monitor_.excludes_others(own_client)) knowledge_.weakening_faults.push_back(struck);
}

bool Learning::has_left_no_trace() const {
  const Client& client = world_.state.clients[own_client];
  return (!client.started || client.tasks.empty()) && client.messages.empty() &&
         find_fact(client.facts, own_token_fact, 0) == nullptr;
}

}  // namespace locksim::world
