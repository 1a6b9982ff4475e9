#pragma once

#include "models/reductions/crowd/knowledge.hpp"
#include "models/reductions/reduction.hpp"
#include "models/system/census.hpp"
#include "models/trace/record.hpp"
#include "models/world/setup.hpp"
#include "sim/model.hpp"

// Joins the rules, a property's monitor, reductions and the recorder into one model for the engine.

namespace locksim {

struct ModelOptions {
  Reductions reductions = Reductions::all();
  world::RuleOptions rules;
  /// Where each run writes down what happens. Needs concrete time and no reductions.
  std::vector<Record>* records = nullptr;
  /// The schedule that it replays comes from format 1 of results: see format_1.hpp.
  bool format_1_schedule = false;

  /// The scenario's clients run beside a crowd: see reductions/crowd/crowd.hpp.
  std::optional<world::CrowdRole> crowd;
  /// Places from which a main task is known never to enter the critical section.
  std::set<std::string> dead_ends;
  world::Census* census = nullptr;
  /// Leaves out the runs that have more: see preemptions.hpp.
  std::optional<int> preemptions;

  /// For the runs that schedules describe.
  static ModelOptions concrete(bool plain_time = false) {
    return {{Reduction::lazy_cuts}, {.searching = false, .plain_time = plain_time}};
  }
  /// For random runs, which waste no fault where it could not matter. Their schedules are concrete.
  static ModelOptions random(bool plain_time = false) {
    return {{Reduction::lazy_cuts, Reduction::late_faults}, concrete(plain_time).rules};
  }
};

/// In Model::coverage, below this bit there is one for each fault that has struck.
inline constexpr std::uint64_t property_tested = std::uint64_t{1} << 63U;
/// The monitor met something that it cannot see, so it proves nothing.
inline constexpr std::uint64_t property_blind = std::uint64_t{1} << 62U;

/// Snapshot::cost is this for each client that has started, two at least, and 1 for each fault.
inline constexpr std::uint32_t cost_of_client = 1U << 12U;

/// The scenario must outlive the factory and its models.
sim::ModelFactory model_factory(const Scenario& scenario, const std::string& property,
                                const ModelOptions& options);

}  // namespace locksim
