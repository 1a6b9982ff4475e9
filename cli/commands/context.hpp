#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/jobs.hpp"
#include "analysis/shards/shards.hpp"
#include "cli/commands/command.hpp"
#include "cli/io/output.hpp"
#include "cli/io/progress.hpp"

namespace locksim::cli {

/// What the commands that end in a result document share: inputs, limits, shards and reports.
class CommandContext {
 public:
  /// Refuses bad options before any work is done.
  CommandContext(const std::string& command, const Arguments& arguments);

  /// Every scenario that the operands name.
  std::vector<analysis::ScenarioRun> load();
  /// A saved result.
  [[nodiscard]] reports::Document read(const std::string& path) const;

  [[nodiscard]] reports::Shard shard() const { return shard_.value_or(reports::Shard{}); }

  /// From the first call on, Ctrl-C ends searches instead of the process.
  const analysis::Resources& resources();

  /// The command line that reports show as the way to make them again.
  void stand_for(std::string invocation) { invocation_ = std::move(invocation); }

  /// Adds fixes if they are wanted, writes everything out, and judges the document.
  ExitStatus finish(reports::Document document);

 private:
  const Arguments& arguments_;
  std::string invocation_;
  Output output_;
  analysis::Resources resources_;
  std::optional<reports::Shard> shard_;
  ProgressLine progress_;
};

}  // namespace locksim::cli
