#include "analysis/jobs.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>

#include "models/errors.hpp"

namespace locksim::analysis {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Fewer searches run at once rather than each getting less than this.
constexpr std::size_t least_memory_share = std::size_t{256} << 20;

/// One scenario's jobs.
struct Batch {
  int jobs = 0;
  int started = 0;
  Clock::time_point first_start;
  Clock::time_point last_end;
};

struct Ending {
  reports::Stats effort;
  std::string error;
  bool internal = false;
};

class JobRunner {
 public:
  JobRunner(const std::vector<Job>& jobs, const Resources& resources)
      : jobs_(jobs), resources_(resources), endings_(jobs.size()) {
    const std::size_t affordable = resources.memory_bytes / least_memory_share;
    workers_ = static_cast<int>(
        std::clamp<std::size_t>(std::min(jobs.size(), affordable), 1, resources.threads));
    for (const Job& job : jobs) ++batches_[job.run].jobs;
  }

  void run_all() {
    std::vector<std::jthread> threads;
    try {
      for (int i = 1; i < workers_; ++i) threads.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      // The system allows no more threads. Those that did start do all the work.
    }
    work();
    threads.clear();
    settle();
  }

 private:
  void work() {
    for (std::size_t index = next_++; index < jobs_.size(); index = next_++) {
      const Job& job = jobs_[index];
      Ending& ending = endings_[index];
      Checker checker(begin(job));
      try {
        job.work(checker);
      } catch (const InputError& error) {
        ending.error = error.what();
      } catch (const std::bad_alloc&) {
        out_of_memory_ = true;
      } catch (const std::exception& error) {
        ending.error = "internal error (a fault in locksim, not in the scenario) in " + job.label +
                       ": " + error.what();
        ending.internal = true;
      }
      ending.effort = checker.effort();
      ++finished_;
      const std::scoped_lock lock(mutex_);
      batches_.at(job.run).last_end = Clock::now();
    }
  }

  sim::Limits begin(const Job& job) {
    const std::scoped_lock lock(mutex_);
    Batch& batch = batches_.at(job.run);
    if (batch.started++ == 0) batch.first_start = Clock::now();
    // A little time is kept for each job that must wait, so that a search that never ends does not
    // hide a violation that takes a moment to find.
    const Clock::duration left = resources_.time_limit - std::chrono::round<Clock::duration>(
                                                             Seconds(job.run->stats.seconds));
    const int turns_after = (batch.jobs - batch.started) / workers_;
    const Clock::duration kept = left / std::max(20, 2 * batch.jobs / workers_) * turns_after;

    sim::Limits limits;
    limits.deadline = batch.first_start + left - kept;
    limits.memory_bytes = resources_.memory_bytes / workers_;
    limits.interrupted = resources_.interrupted;
    limits.threads = resources_.threads / workers_;
    if (resources_.on_progress) {
      limits.on_progress = [this, &job](const sim::Progress& search) {
        resources_.on_progress({job, finished_, jobs_.size(), search});
      };
    }
    return limits;
  }

  void settle() {
    if (out_of_memory_) throw std::bad_alloc();
    for (const auto& [run, batch] : batches_) {
      run->stats.seconds += Seconds(batch.last_end - batch.first_start).count();
    }
    for (std::size_t index = 0; index < jobs_.size(); ++index) {
      ScenarioRun& run = *jobs_[index].run;
      const Ending& ending = endings_[index];
      run.stats += ending.effort;
      if (run.ok()) {
        run.error = ending.error;
        run.error_is_internal = ending.internal;
      }
    }
  }

  const std::vector<Job>& jobs_;
  const Resources& resources_;
  int workers_ = 1;
  std::vector<Ending> endings_;
  std::atomic<std::size_t> next_{0};
  std::atomic<std::size_t> finished_{0};
  std::atomic<bool> out_of_memory_{false};
  std::mutex mutex_;
  std::map<ScenarioRun*, Batch> batches_;
};

Finding cut_short(InconclusiveReason reason) { return {.reason = reason}; }

}  // namespace

Finding Checker::attempt(const std::function<Finding()>& search) {
  if (limits_.interrupted != nullptr && *limits_.interrupted) {
    return cut_short(InconclusiveReason::interrupted);
  }
  if (Clock::now() >= limits_.deadline) return cut_short(InconclusiveReason::time_limit);
  try {
    Finding finding = search();
    effort_ += {finding.states, finding.runs, finding.events};
    return finding;
  } catch (const std::bad_alloc&) {
    return cut_short(InconclusiveReason::memory_limit);
  }
}

Finding Checker::check(const Scenario& scenario, const std::string& property, bool shrink) {
  return attempt([&] { return check_property(scenario, property, limits_, shrink); });
}

Finding Checker::simulate(const Scenario& scenario, const std::string& property,
                          std::uint64_t first_seed, std::uint64_t runs) {
  return attempt([&] { return simulate_property(scenario, property, first_seed, runs, limits_); });
}

Finding Checker::replay(const Scenario& scenario, const std::string& property,
                        const sim::Schedule& schedule) {
  return attempt([&] { return replay_schedule(scenario, property, schedule); });
}

void run_jobs(const std::vector<Job>& jobs, const Resources& resources) {
  JobRunner(jobs, resources).run_all();
}

}  // namespace locksim::analysis
