#include "models/reductions/crowd/ownership.hpp"

#include <algorithm>

#include "models/reductions/crowd/views.hpp"

namespace locksim::world {
namespace {

bool is_stored(World& world, Ref token) {
  bool found = false;
  TermVisitor search{[&](Term term) { found = found || term.mentions(token); }};
  for (Server& server : world.state.servers) visit(search, {}, server);
  return found;
}

}  // namespace

void add_tokens(Tokens& tokens, Term term) {
  for (const Ref ref : term.atoms()) {
    if (ref.kind == Ref::token && !has(tokens, ref)) tokens.push_back(ref);
  }
}

void note_token(World& world, const TokenMade& made) {
  if (made.client == nobody) return;
  world.client(made.client).facts.push_back({own_token_fact, 0, world.token(made.token)});
}

bool is_followed(const World& world, Ref token) {
  for (const Client& client : world.state.clients) {
    for (const Fact& fact : client.facts) {
      if (fact.kind == own_token_fact && fact.value.refs[0] == token) return true;
    }
  }
  return false;
}

std::uint64_t followed_slots(const World& world, Term term) {
  std::uint64_t slots = 0;
  for (std::uint32_t slot = 0; slot < term.shape->slots; ++slot) {
    if (term.refs[slot].kind == Ref::token && is_followed(world, term.refs[slot]))
      slots |= slot_bit(slot % 64);
  }
  return slots;
}

Tokens tokens_in_state(World& world) {
  State& state = world.state;
  Tokens tokens;
  TermVisitor collect{[&](Term term) { add_tokens(tokens, term); }};
  for (Client& client : state.clients) {
    visit(collect, {}, client);
    for (Message& message : client.messages) visit(collect, {}, message);
  }
  for (Process& process : state.processes) visit(collect, {}, process);
  for (Server& server : state.servers) {
    visit(collect, {}, server);
    for (const KnownConnection& known : server.known_connections) {
      remove_where(tokens, [&](Ref token) { return known.token.mentions(token); });
    }
  }
  return tokens;
}

Tokens live_tokens(World& world, int client) {
  Client& owner = world.state.clients[client];
  Tokens used;
  TermVisitor collect{[&](Term term) { add_tokens(used, term); }};
  for (Task& task : owner.tasks) visit(collect, {}, task);
  for (Message& message : owner.messages) {
    if (message.connection < first_closed_connection) visit(collect, {}, message);
  }
  collect.term(owner.memory);
  collect.term(world.process_at(client).shared);
  Tokens live;
  for (const Fact& fact : owner.facts) {
    if (fact.kind != own_token_fact) {
      collect.term(fact.value);
      continue;
    }
    // A lock that is never released need not remember its token.
    const Ref token = fact.value.refs[0];
    const bool is_latest = &fact == &owner.facts.back() && owner.task(main_connection) != nullptr;
    if (has(used, token) || (is_latest && is_stored(world, token))) live.push_back(token);
  }
  return live;
}

void give_up_unused_tokens(World& world, int client, bool while_stored) {
  const Client& owner = world.state.clients[client];
  if (owner.facts.empty()) return;
  Tokens used = live_tokens(world, client);
  for (const Message& message : owner.messages) {
    if (message.connection < first_closed_connection) continue;
    add_tokens(used, message.payload);
    add_tokens(used, message.claim);
  }
  const auto is_unused = [&](const Fact& fact) {
    return fact.kind == own_token_fact && !has(used, fact.value.refs[0]) &&
           !(while_stored && is_stored(world, fact.value.refs[0]));
  };
  if (std::ranges::any_of(owner.facts, is_unused))
    remove_where(world.client(client).facts, is_unused);
}

}  // namespace locksim::world
