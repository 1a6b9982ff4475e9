#pragma once

namespace locksim::analysis {

inline constexpr const char* version = LOCKSIM_VERSION;

/// The `format` of the results that this version writes and reads.
inline constexpr int result_format = 1;

}  // namespace locksim::analysis
