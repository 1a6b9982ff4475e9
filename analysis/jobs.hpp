#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "analysis/scenario_run.hpp"
#include "analysis/verify.hpp"

// Shares the machine's threads and memory, and each scenario's time, among searches.

namespace locksim::analysis {

struct Job;

struct JobProgress {
  const Job& job;
  std::size_t finished = 0;
  std::size_t total = 0;
  sim::Progress search;
};

struct Resources {
  int threads = 1;
  std::chrono::milliseconds time_limit{};  ///< For each scenario.
  std::size_t memory_bytes = 0;            ///< For all searches together.
  const std::atomic<bool>* interrupted = nullptr;
  std::function<void(const JobProgress&)> on_progress;  ///< Called often, from any thread.
};

/// Runs a job's searches within its limits, and counts their effort. Running out of memory
/// comes back as an inconclusive finding.
class Checker {
 public:
  explicit Checker(sim::Limits limits) : limits_(std::move(limits)) {}

  Finding check(const Scenario& scenario, const std::string& property, bool shrink);
  Finding simulate(const Scenario& scenario, const std::string& property, std::uint64_t first_seed,
                   std::uint64_t runs);
  Finding replay(const Scenario& scenario, const std::string& property,
                 const sim::Schedule& schedule);

  [[nodiscard]] const sim::Limits& limits() const { return limits_; }
  [[nodiscard]] const reports::Stats& effort() const { return effort_; }

 private:
  Finding attempt(const std::function<Finding()>& search);

  sim::Limits limits_;
  reports::Stats effort_;
};

struct Job {
  ScenarioRun* run = nullptr;
  std::string label;  ///< For the progress line.
  std::function<void(Checker&)> work;
};

/// Runs every job, and adds its time and effort to its scenario. What the first of a scenario's
/// jobs to fail threw becomes that scenario's error.
void run_jobs(const std::vector<Job>& jobs, const Resources& resources);

}  // namespace locksim::analysis
