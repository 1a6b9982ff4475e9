#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/time.hpp"

// The parsers throw InputError, with the cause and the remedy but no place.

namespace locksim {

using sim::Millis;
using sim::Range;

/// "250ms", "1.5s", "2 m", "1H" or "0". At most sim::longest_duration.
Millis parse_duration(std::string_view text);
/// "1ms..50ms", or one duration.
Range parse_range(std::string_view text);
/// "1%" is 0.01.
double parse_rate(std::string_view text);
/// "2" or "2.0".
std::int64_t parse_count(std::string_view text);

// Exact, and in a form that the parsers take: "0", "250ms", "24.951s", "2m", "0..5s", "1%".
std::string format_duration(Millis duration);
std::string format_range(Range range);
std::string format_rate(double rate);

/// A point in a trace, in seconds: "30.001".
std::string time_text(Millis millis);
/// As people read it, and exact: "4 ms", "30 s", "24.951 s", "2 min", "-1.500 s".
std::string duration_text(Millis millis);

}  // namespace locksim
