#include "cli/commands/command.hpp"

namespace locksim::cli {

Command check_command();
Command simulate_command();
Command replay_command();
Command confirm_command();
Command margins_command();
Command compare_command();
Command combine_command();
Command init_command();
Command list_command();
Command schema_command();
Command completion_command();

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      check_command(),   simulate_command(), replay_command(),     confirm_command(),
      margins_command(), compare_command(),  combine_command(),    init_command(),
      list_command(),    schema_command(),   completion_command(),
  };
  return all;
}

}  // namespace locksim::cli
