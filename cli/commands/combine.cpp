#include "cli/commands/context.hpp"
#include "cli/commands/options.hpp"

namespace locksim::cli {
namespace {

ExitStatus run_combine(const Arguments& arguments) {
  CommandContext context("combine", arguments);
  std::vector<analysis::SavedShard> shards;
  for (const std::string& path : arguments.operands) shards.push_back({path, context.read(path)});
  analysis::Combined whole = analysis::combine(std::move(shards));
  context.stand_for(whole.invocation);
  return context.finish(std::move(whole.document));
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
