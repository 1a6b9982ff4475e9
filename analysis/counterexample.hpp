#pragma once

#include "analysis/finding.hpp"
#include "sim/replay.hpp"

// From a run that breaks a property to the evidence that a reviewer reads.

namespace locksim::analysis {

/// A run of a scenario, which may have more clients than the one that was loaded.
struct Counterexample {
  Scenario scenario;
  sim::Schedule schedule;
  bool plain_time = false;
};

/// The same violation in a run that is shorter, and has as few of `loaded`'s clients as it needs.
/// `warm` is a model of its scenario without reductions, if there is one to reuse.
Counterexample shrunk(Counterexample found, const Scenario& loaded, const std::string& property,
                      sim::Model* warm = nullptr);
/// Replays it with the recorder, and explains it.
Finding tell(const Counterexample& found, const std::string& property);

}  // namespace locksim::analysis
