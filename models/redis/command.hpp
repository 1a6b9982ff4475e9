#pragma once

#include <span>
#include <string_view>

#include "models/redis/call.hpp"

namespace locksim::redis {

enum Flag : std::uint8_t {
  plain = 0,
  reads = 1,        ///< Its keys are remembered for CLIENT TRACKING.
  writes = 2,       ///< Refused when too few replicas are in touch.
  no_script = 4,    ///< Cannot be called from a script.
  not_queued = 8,   ///< Runs at once, even after MULTI.
  subscribes = 16,  ///< Has one reply for each channel.
  unordered = 32,   ///< Redis gives the items of its reply in no fixed order.
  blocks = 64,      ///< May keep its connection waiting.
  paired = 128,     ///< The items of its reply are names, each followed by its value.
};

/// Which words are keys. A negative `last` counts from the end.
struct KeyPositions {
  int first = 0;
  int last = 0;
  int step = 1;
  bool counted = false;  ///< The word before `first` says how many there are.
};
inline constexpr KeyPositions no_keys{};
inline constexpr KeyPositions one_key{1, 1};
inline constexpr KeyPositions all_keys{1, -1};

struct Command {
  std::string_view name;
  int arity = 0;  ///< The number of words, the name included; if negative, at least that many.
  int flags = plain;
  KeyPositions keys;
  Value (*run)(Call& call, const Words& words) = nullptr;
};

/// Every modelled command. Each file in commands/ gives the rows of one family.
const std::vector<Command>& command_table();
std::vector<Command> string_commands();
std::vector<Command> key_commands();
std::vector<Command> hash_commands();
std::vector<Command> list_commands();
std::vector<Command> set_commands();
std::vector<Command> sorted_set_commands();
std::vector<Command> messaging_commands();
std::vector<Command> transaction_commands();
std::vector<Command> script_commands();
std::vector<Command> server_commands();

/// Throws InputError if the command is not modelled, or has the wrong number of arguments.
const Command& look_up(const Words& words);
Words keys_of(const Words& words);

/// Runs a command that has been let in. Errors become replies.
Value run(Call& call, const Command& command, const Words& words);
/// Takes a command from a client: refuses it, queues it or runs it.
Value admit(Call& call, const Words& words);
/// The error with which the server turns these commands down as one unit, if it does.
std::optional<std::string> refusal(Call& call, std::span<const Words> commands);

/// Gives blocked clients what the call has pushed.
void serve_waiters(Call& call);

}  // namespace locksim::redis
