#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// Random recipes, workloads and scenarios, small enough to explore millisecond by millisecond.
// A seed gives the same case on every platform.

namespace locksim::test {

struct GeneratedCase {
  std::string scenario;                      ///< JSON, with exactly one property.
  std::map<std::string, std::string> files;  ///< The Lua files that it names.
};

enum class Relation {
  same_verdict,
  keeps_violation,  ///< If the original is violated, the variant does not hold.
};

struct Variant {
  std::string change;
  Relation relation;
  GeneratedCase changed;
};

GeneratedCase generate_case(std::uint64_t seed);

/// Every change that applies to the seed's case.
std::vector<Variant> variants_of(std::uint64_t seed);

}  // namespace locksim::test
