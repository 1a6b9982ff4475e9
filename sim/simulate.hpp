#pragma once

#include "sim/schedule.hpp"
#include "sim/search.hpp"

namespace locksim::sim {

struct Simulation {
  Stop stop = Stop::none;
  std::uint64_t runs = 0;
  std::uint64_t events = 0;
  std::uint64_t seed = 0;  ///< Of the hit.
  Schedule schedule;       ///< Of the hit.
  std::uint64_t coverage = 0;
  std::uint64_t cut_runs = 0;  ///< Those that could not be followed to their end.
  std::string cap;             ///< What cut the first of them.
};

/// One random run of a model without reductions for each seed, up to the first violation.
/// The result does not depend on the number of threads.
Simulation simulate(const ModelFactory& factory, std::uint64_t first_seed, std::uint64_t runs,
                    const Limits& limits);

}  // namespace locksim::sim
