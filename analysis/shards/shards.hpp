#pragma once

#include <string>
#include <vector>

#include "analysis/scenario_run.hpp"

// Scenarios and designs are dealt to shards in turn, like cards. A simulation's seeds are cut into
// consecutive ranges instead, and each shard has every scenario.

namespace locksim::analysis {

using reports::Shard;

std::vector<ScenarioRun> share_of(std::vector<ScenarioRun> scenarios, const Shard& shard);
/// Throws InputError if a shard would have none.
reports::Seeds share_of(reports::Seeds seeds, const Shard& shard);

/// The same for every shard of one piece of work, on any machine.
std::string fingerprint_of(const std::string& invocation,
                           const std::vector<ScenarioRun>& scenarios);

struct SavedShard {
  std::string file;
  Document document;
};

struct Combined {
  Document document;
  std::string invocation;
};

/// The document that one machine would give. Throws InputError for a shard that is missing,
/// repeated, or part of other work.
Combined combine(std::vector<SavedShard> shards);

}  // namespace locksim::analysis
