#pragma once

#include <deque>
#include <set>

#include "models/system/model.hpp"
#include "sim/check.hpp"

namespace locksim::analysis {

/// Tries to prove a property for any number of clients, by the method of
/// models/reductions/crowd/crowd.hpp. It can be taken up again with a larger limit on states.
class CrowdProof {
 public:
  enum class Status : std::uint8_t { open, proved, failed };
  enum class Effort : std::uint8_t { one_client, one_plan, full };

  /// The scenario must outlive it.
  CrowdProof(const Scenario& scenario, std::string property, ModelOptions options = {});

  /// Returns the limit that stopped it, if any. Each search gets `limits.states`.
  sim::Stop advance(const sim::Limits& limits, Effort effort = Effort::full);

  [[nodiscard]] Status status() const { return status_; }
  /// Why the first plan failed.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  [[nodiscard]] bool is_broken_by_crowd() const;
  [[nodiscard]] std::uint64_t states() const { return states_; }
  /// As Model::coverage, but of runs that need not be real.
  [[nodiscard]] std::uint64_t coverage() const { return coverage_; }
  /// Even a proof that fails can show that some faults take part in no violation.
  [[nodiscard]] Scenario without_harmless_faults(Scenario scenario) const;
  /// The scenario with each set of faults that may be enough to break it, and last with all that
  /// are not harmless.
  [[nodiscard]] std::vector<Scenario> suspects(const Scenario& scenario) const;
  /// Where a client can no longer break exclusion: see ModelOptions.
  [[nodiscard]] const std::set<std::string>& dead_ends() const { return options_.dead_ends; }

 private:
  struct Search {
    Scenario scenario;
    sim::ModelFactory factory;
    std::unique_ptr<sim::Model> model;
  };

  void begin_plan(world::CrowdPlan plan);
  void drop_plan(const std::string& reason);
  sim::Stop follow_plan(const sim::Limits& limits, Effort effort);
  sim::Stop learn(const sim::Limits& limits);
  sim::Stop learn_from(Search& search, const sim::Limits& limits);
  [[nodiscard]] bool has_overrun(const sim::Limits& limits) const;
  void review_weakness(const sim::Limits& limits);
  [[nodiscard]] bool needs_pairs() const;
  void rule_out_faults();
  void add_search(const std::vector<int>& groups);
  sim::Stop run(Search& search, const sim::Limits& limits);

  const Scenario& scenario_;
  std::string property_;
  PropertyKind kind_;
  ModelOptions options_;
  Status status_ = Status::open;
  std::string obstacle_;
  std::uint64_t states_ = 0;
  std::uint64_t coverage_ = 0;
  std::vector<world::CrowdPlan> plans_;  ///< Those that have been tried, and then those to try.
  std::size_t next_plan_ = 0;
  std::unique_ptr<world::CrowdKnowledge> knowledge_;
  std::set<FaultKind> harmless_;
  std::vector<world::FaultSet> weakening_faults_;
  bool has_learnt_ = false;
  bool widens_ = true;
  bool has_widened_ = false;
  std::deque<Search> searches_;  ///< Those of one client, or those of a pair that are still to do.
};

}  // namespace locksim::analysis
