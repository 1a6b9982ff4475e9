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

using namespace analysis;

/// What the commands that end in a result document share: inputs, limits, shards and reports.
class Task {
 public:
  /// Refuses bad options before any work is done.
  Task(const std::string& command, const Arguments& arguments);

  /// Every scenario that the operands name.
  std::vector<Subject> load();
  /// A saved result.
  [[nodiscard]] Json read(const std::string& path) const;

  /// Drops the subjects that belong to other shards.
  void keep_share(std::vector<Subject>& subjects) const;
  [[nodiscard]] Shard shard() const { return shard_.value_or(Shard{}); }

  /// From the first call on, Ctrl-C ends searches instead of the process.
  const Resources& resources();

  /// The command line that reports show as the way to make them again.
  void stand_for(std::string invocation) { invocation_ = std::move(invocation); }

  /// Adds fixes if they are wanted, writes everything out, and judges the document.
  ExitStatus finish(Json document);

 private:
  const Arguments& arguments_;
  std::string invocation_;
  Output output_;
  Resources resources_;
  std::optional<Shard> shard_;
  std::string fingerprint_;
  ProgressLine progress_;
};

}  // namespace locksim::cli
