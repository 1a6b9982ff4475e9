#include "models/properties/claims.hpp"

#include "models/properties/monitor.hpp"
#include "models/service/claimant.hpp"

namespace locksim::world {
namespace {

void follow_attempt(World& world, const Reported& report) {
  auto& facts = world.client(report.client).facts;
  const std::uint8_t key = world.setup.clients[report.client].keys[report.action.key];
  const bool granted = find_fact(facts, granted_fact, key) != nullptr;
  const Report what = report.action.report;
  if (what == Report::attempt && !granted) {
    erase_fact(facts, released_claim_fact, key);
    erase_fact(facts, place_fact, key);
    set_fact(facts, {claim_fact, key, world.token(world.fresh_token(report.client, nobody))});
  }
  if (what == Report::granted) set_fact(facts, {granted_fact, key});
  if (const Fact* claim = find_fact(facts, claim_fact, key); claim && what == Report::releasing) {
    set_fact(facts, {released_claim_fact, key, claim->value});
  }
  if (what == Report::releasing || (what == Report::failed && !granted)) {
    for (const ClaimFact kind : {claim_fact, granted_fact, place_fact})
      erase_fact(facts, kind, key);
  }
}

void follow_places(World& world, const RequestRan& request) {
  using enum GrantEffect::Kind;
  for (const GrantChange& change : request.grant_changes) {
    const auto owner = owner_of_claim(world, change.claim);
    if (!owner) continue;
    auto& facts = world.client(owner->client).facts;
    const GrantEffect::Kind kind = change.effect.kind;
    if (kind == stored || kind == counted) add_fact(facts, {place_fact, owner->key, change.key});
    // Among several nodes, another may still have it. A holder may put it back.
    if (kind == withdrawn && world.scenario.deployment.nodes == 1 &&
        find_fact(facts, granted_fact, owner->key) == nullptr) {
      erase_place(facts, owner->key, change.key);
    }
  }
}

/// The text of a string, with its atoms numbered by their places in `refs`, to which they are
/// added.
std::string text_among(Term term, std::vector<Ref>& refs) {
  std::string text = decode(term.shape->text).text;
  rename_atoms(text, [&](Atom atom) {
    const auto place = std::ranges::find(refs, term.refs[atom.number]) - refs.begin();
    if (place == std::ssize(refs)) refs.push_back(term.refs[atom.number]);
    return Atom{atom.kind, static_cast<std::uint32_t>(place)};
  });
  return text;
}

void attach_claimant(World& world, const Calling& call) {
  const Client& client = world.state.clients[call.client];
  const std::uint8_t wanted = world.setup.clients[call.client].keys[client.key];
  Claimant claimant;
  std::vector<Ref> refs;
  for (const Fact& fact : client.facts) {
    if (fact.kind == claim_fact || fact.kind == released_claim_fact)
      claimant.own.push_back(text_among(fact.value, refs));
    if (fact.kind == claim_fact && fact.key == wanted && client.phase == Phase::acquire)
      claimant.attempt = claimant.own.back();
    if (fact.kind != place_fact) continue;
    const Term claim = find_fact(client.facts, claim_fact, fact.key)->value;
    claimant.places.push_back({text_among(fact.value, refs), text_among(claim, refs)});
  }
  if (claimant.own.empty()) return;
  call.message.claim = world.shapes.intern(claimant_value(claimant)).fill(refs.data(), world.arena);
}

// The claim stays: a client that has died never begins to release.
void forget_client(World& world, const ClientChanged& change) {
  if (!ends_main_task(change)) return;
  Client& client = world.client(change.client);
  const bool sends_more = std::ranges::any_of(client.tasks, std::not_fn(&Task::is_main));
  if (sends_more) return;
  remove_where(client.facts, [](const Fact& fact) {
    return fact.kind == released_claim_fact || fact.kind == place_fact;
  });
}

}  // namespace

void track_claims(World& world) {
  world.observe<Reported>([&world](const Reported& report) { follow_attempt(world, report); });
  world.observe<RequestRan>([&world](const RequestRan& request) { follow_places(world, request); });
  world.observe<Calling>([&world](const Calling& call) { attach_claimant(world, call); });
  world.observe<ClientChanged>(
      [&world](const ClientChanged& change) { forget_client(world, change); });
}

std::optional<ClaimOwner> owner_of_claim(const World& world, Ref claim) {
  for (int client = 0; client < world.client_count(); ++client) {
    for (const Fact& fact : world.state.clients[client].facts) {
      if (fact.kind == claim_fact && fact.value.mentions(claim)) return {{client, fact.key}};
    }
  }
  return std::nullopt;
}

void add_fact(Few<Fact, 1>& facts, const Fact& fact) {
  const auto order = [](const Fact& other) {
    return std::tuple(other.kind, other.key, other.value.shape->hash, other.number);
  };
  const bool is_known = std::ranges::any_of(facts, [&](const Fact& other) {
    return order(other) == order(fact) && other.value == fact.value;
  });
  if (!is_known) facts.insert(std::ranges::upper_bound(facts, order(fact), {}, order), fact);
}

void erase_place(Few<Fact, 1>& facts, std::uint8_t key, Term place) {
  remove_where(facts, [&](const Fact& fact) {
    return fact.kind == place_fact && fact.key == key && fact.value == place;
  });
}

}  // namespace locksim::world
