#pragma once

#include "models/encoding/fields.hpp"
#include "models/world/world.hpp"

// Which tokens are a followed client's own. To give one up only adds runs, provided that the client
// can never use it again.

namespace locksim::world {

/// Kinds of Fact, above those of any monitor.
enum CrowdFact : std::uint8_t {
  database_fact = 240,
  crashed_owned_fact,   ///< Counts the masters that are down, and had the client's view till then.
  nothing_stored_fact,  ///< The attempt has yet to write.
  own_token_fact,
};

/// Calls a function on each term that encoding/fields.hpp lists.
template <class Function>
struct TermVisitor {
  Function term;
  void number(auto /*value*/) {}
  void flags(auto... /*values*/) {}
  void count(const auto& /*items*/) {}
  void client(int /*index*/) {}
  void server(int /*index*/) {}
  void servers(std::uint16_t /*set*/) {}
  void past(Instant /*value*/) {}
  void due(Instant /*value*/) {}
};
template <class Function>
TermVisitor(Function) -> TermVisitor<Function>;

using Tokens = Few<Ref, 8>;

inline bool has(const Tokens& tokens, Ref token) { return std::ranges::count(tokens, token) > 0; }
void add_tokens(Tokens& tokens, Term term);

void note_token(World& world, const TokenMade& made);
bool is_followed(const World& world, Ref token);
/// The slots of the term that hold tokens of followed clients.
std::uint64_t followed_slots(const World& world, Term term);
/// Apart from those of connections.
Tokens tokens_in_state(World& world);
/// The own tokens that the client may yet send, or that tell whether it has the lock. Those that
/// only its closed connections carry are left out.
Tokens live_tokens(World& world, int client);
/// With `while_stored`, a token stays its maker's for as long as a server has it.
void give_up_unused_tokens(World& world, int client, bool while_stored);

}  // namespace locksim::world
