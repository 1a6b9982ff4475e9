#include "cli/io/progress.hpp"

#include <fmt/core.h>

#include "cli/io/console.hpp"
#include "reports/text.hpp"

namespace locksim::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* erase_line = "\r\x1b[K";

std::string describe(const analysis::JobProgress& progress, std::chrono::seconds elapsed) {
  const sim::Progress& search = progress.search;
  std::string text = fmt::format("{} s", elapsed.count());
  if (progress.total > 1) text += fmt::format(", {}/{} done", progress.finished, progress.total);
  // A simulation stores nothing, and counts runs.
  const bool stores = search.bytes > 0;
  text += ", " + count_text(search.states, stores ? "state" : "run");
  if (stores) text += fmt::format(", {} MiB", search.bytes >> 20);
  return text + fmt::format(" ({}: {})", progress.job.label, progress.job.run->name);
}

}  // namespace

void ProgressLine::update(const analysis::JobProgress& progress) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  const Clock::time_point now = Clock::now();
  if (!lock || now < next_draw_) return;
  next_draw_ = now + 200ms;
  const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(now - started_);
  const std::string line =
      erase_line + reports::truncate(describe(progress, elapsed), terminal_width(stderr) - 1);
  std::fputs(line.c_str(), stderr);
  drawn_ = true;
}

void ProgressLine::clear() {
  const std::scoped_lock lock(mutex_);
  if (drawn_) std::fputs(erase_line, stderr);
  drawn_ = false;
}

}  // namespace locksim::cli
