#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace locksim {

/// Every kind of fault, then "" for none.
const std::vector<std::string>& tiny_faults();

/// A random scenario with this fault and one property, whose times are a few milliseconds, so that
/// verdicts turn on single ones.
std::string tiny_scenario(std::uint64_t seed, const std::string& fault);

}  // namespace locksim
