// Besides what the crowd can do, one client's runs can show that no pair breaks a property:
//
// - Exclusion. If every holder has a token of its own in most masters' views, and no such view has
//   another's beside it, two holders would need a view that has the tokens of both.
// - Owner-release. If a client changes only keys that hold its own tokens and no others, nobody
//   ever touches a key that has another's grant in it. Raising a counter takes nothing from anyone.
// - Availability. If each client is gone without a trace once things have been quiet for long
//   enough, then all are, and the newcomer is alone with views that hold no token.

#include "models/reductions/crowd/learning.hpp"

#include <algorithm>

#include "models/world/clients/gathering.hpp"

namespace locksim::world {
namespace {

constexpr int followed = 0;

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

Learning::Learning(const ReducedWorld& reduced, Views& views, CrowdKnowledge& knowledge)
    : world_(reduced.world), monitor_(reduced.monitor), views_(views), knowledge_(knowledge) {
  world_.observe<RequestRan>([this](const RequestRan& request) { on_request(request); });
  world_.observe<Reported>([this](const Reported&) { review_holder(); });
  world_.observe<ClientChanged>([this](const ClientChanged& change) {
    if (change.kind == ClientChanged::Kind::clock_stepped) review_holder();
  });
}

bool Learning::has_foreign_token(Term term) const {
  return std::ranges::any_of(term.atoms(), [&](Ref ref) {
    return ref.kind == Ref::token && !is_followed(world_, ref);
  });
}

void Learning::on_request(const RequestRan& request) {
  if (request.client != followed || request.message.stage == Message::Stage::close) return;
  const int server = request.message.server;
  vet_reach(request);
  for (const Term& message : request.reached.published) knowledge_.add_message(message.shape);
  const Term after = world_.state.servers[server].data;
  if (after == before_) return;
  if (views_.is_database(server) && knowledge_.plan.guards_database &&
      world_.state.clients[followed].inside != Access::write) {
    throw Unprovable{"a client changes the database from outside the critical section"};
  }
  learn_change(server, before_, after);
}

void Learning::vet_reach(const RequestRan& request) {
  const Reached& reached = request.reached;
  if (has_foreign_token(reached.named)) throw Unprovable{"a client uses a key named after another"};
  if (reached.changed_unsigned || has_foreign_token(reached.changed))
    knowledge_.keys_stay_with_owners = false;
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
  if (!changes || (old_view.shared_tokens & ~own) == 0) return;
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

bool Learning::owns_view(int server) {
  const Term data = world_.state.servers[server].data;
  const std::uint64_t tokens = views_.outline(server, data).shared_tokens;
  return tokens != 0 && (tokens & ~followed_slots(world_, data)) == 0;
}

void Learning::review_holder() {
  if (!knowledge_.holders_own_majority || world_.state.clients[followed].inside == Access::none)
    return;
  const int first = world_.state.globals.master;
  int owned = 0;
  for (int node = 0; node < world_.scenario.deployment.nodes; ++node) {
    owned += owns_view(first + node) ? 1 : 0;
  }
  if (owned >= majority_of(world_)) return;
  if (knowledge_.plan.guards_database) throw Unprovable{"the lock may not guard the database"};
  if (monitor_.excludes_others(followed)) knowledge_.holders_own_majority = false;
}

void Learning::require_no_trace() {
  const Client& client = world_.state.clients[followed];
  if ((client.started && !client.tasks.empty()) || !client.messages.empty() ||
      find_fact(client.facts, own_token_fact, 0) != nullptr) {
    throw Unprovable{"a client or its key can outlast recover_within"};
  }
}

}  // namespace locksim::world
