#include "cli/command.hpp"

namespace locksim::cli {

const std::vector<Command>& commands() {
  static const std::vector<Command> all{};
  return all;
}

}  // namespace locksim::cli
