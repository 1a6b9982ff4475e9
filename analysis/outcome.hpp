#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/jobs.hpp"

// A finding as a result shows it: one member of `properties`.

namespace locksim::analysis {

std::string name_of(Verdict verdict);
std::string name_of(Shortfall shortfall);

/// Whether more time or memory might have brought a verdict.
bool hit_limit(Shortfall shortfall);

/// Why there is no verdict, as a clause: "the time limit was reached".
std::string cause_of(const Finding& finding);

/// The overrides that would shrink the search most, best first.
std::vector<std::string> ways_to_shrink(const Scenario& scenario);

Json outcome_of(const Scenario& scenario, const std::string& property, const Finding& finding);

/// The summary of a simulation in which every run was made and none broke the property.
std::string fruitless_simulation(std::uint64_t first_seed, std::uint64_t runs);

using Search = std::function<Finding(Checker&, const Scenario&, const std::string& property)>;

/// Fills in the `properties` of each subject that has no error.
void judge_properties(std::vector<Subject>& subjects, const Resources& resources,
                      const Search& search);

/// The same, by a complete search.
void check_properties(std::vector<Subject>& subjects, const Resources& resources);

}  // namespace locksim::analysis
