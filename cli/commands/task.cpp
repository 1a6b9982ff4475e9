#include "cli/commands/task.hpp"

#include <algorithm>

#include "analysis/fixes/fixes.hpp"
#include "cli/commands/options.hpp"
#include "cli/commands/status.hpp"
#include "cli/io/console.hpp"
#include "cli/io/inputs.hpp"
#include "cli/io/saved_result.hpp"

namespace locksim::cli {
namespace {

/// For each scenario, when fixes are looked for only because a report has a place for them.
constexpr std::chrono::milliseconds time_for_unasked_fixes = std::chrono::seconds(30);

}  // namespace

Task::Task(const std::string& command, const Arguments& arguments)
    : arguments_(arguments),
      invocation_(invocation_of(command, arguments)),
      output_(arguments.values("--output"), arguments.has("--json"), arguments.has("--verbose")),
      resources_(resources_from(arguments)),
      shard_(shard_from(arguments)) {
  if (is_terminal(stderr)) {
    resources_.on_progress = [this](const JobProgress& progress) { progress_.update(progress); };
  }
}

std::vector<Subject> Task::load() {
  std::vector<Subject> subjects = load_subjects(
      arguments_.operands, {arguments_.values("--set"), arguments_.values("--property")});
  for (const Subject& subject : subjects) {
    output_.protect(subject.file);
    if (!subject.loaded) continue;
    for (const auto& file : subject.loaded->files_read) output_.protect(file);
  }
  if (shard_) fingerprint_ = fingerprint_of(invocation_, subjects);
  return subjects;
}

Json Task::read(const std::string& path) const {
  output_.protect(path);
  return read_saved_result(path);
}

void Task::keep_share(std::vector<Subject>& subjects) const {
  std::vector<Subject> share;
  for (std::size_t i = shard().index - 1; i < subjects.size(); i += shard().count) {
    share.push_back(std::move(subjects[i]));
  }
  subjects = std::move(share);
}

const Resources& Task::resources() {
  resources_.interrupted = &catch_interrupts();
  return resources_;
}

ExitStatus Task::finish(Json document) {
  bool fixes_complete = true;
  if (arguments_.has("--fixes")) {
    fixes_complete = add_fixes(document, resources());
  } else if (output_.shows_fixes() && !document.contains("comparison")) {
    Resources brief = resources();
    brief.time_limit = std::min(brief.time_limit, time_for_unasked_fixes);
    fixes_complete = add_fixes(document, brief);
  }
  if (shard_) mark_shard(document, *shard_, invocation_, fingerprint_);
  progress_.clear();
  const bool written = output_.publish(document, invocation_);
  if (!fixes_complete) {
    complain(
        "locksim: a limit ended the search for fixes. --fixes gives it the whole --time-limit.");
  }
  const ExitStatus status = status_of(document);
  return written ? status : worse(status, ExitStatus::bad_input);
}

}  // namespace locksim::cli
