#pragma once

namespace locksim::analysis {

inline constexpr const char* version = LOCKSIM_VERSION;

}  // namespace locksim::analysis
