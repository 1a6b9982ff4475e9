#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/subject.hpp"

// Scenarios and designs are dealt to shards in turn, like cards. A simulation's seeds are cut into
// consecutive ranges instead, and each shard has every scenario.

namespace locksim::analysis {

struct Shard {
  std::uint64_t index = 1;  ///< From 1.
  std::uint64_t count = 1;
};

/// The same for every shard of one piece of work, on any machine.
std::string fingerprint_of(const std::string& invocation, const std::vector<Subject>& subjects);

void mark_shard(Json& document, Shard shard, const std::string& invocation,
                const std::string& fingerprint);

struct SavedShard {
  std::string file;
  Json document;
};

struct Combined {
  Json document;
  std::string invocation;
};

/// The document that one machine would give. Throws InputError for a shard that is missing,
/// repeated, or part of other work.
Combined combine(std::vector<SavedShard> shards);

}  // namespace locksim::analysis
