#include "cli/commands/options.hpp"
#include "cli/commands/task.hpp"

namespace locksim::cli {
namespace {

ExitStatus run_combine(const Arguments& arguments) {
  Task task("combine", arguments);
  std::vector<SavedShard> shards;
  shards.reserve(arguments.operands.size());
  for (const std::string& path : arguments.operands) shards.push_back({path, task.read(path)});
  Combined whole = combine(std::move(shards));
  task.stand_for(whole.invocation);
  return task.finish(std::move(whole.document));
}

}  // namespace

Command combine_command() {
  return {"combine",
          "Join the results of --shard into one report",
          {"parallel locksim check scenarios --shard {}/4 -o part{}.json ::: 1 2 3 4",
           "locksim combine part*.json -o report.html"},
          {Arity::one_or_more, "FILE", "The .json result of every shard"},
          with_report_options({}),
          run_combine};
}

}  // namespace locksim::cli
