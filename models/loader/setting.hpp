#pragma once

#include <string>
#include <string_view>

#include "models/scenario/catalog.hpp"

namespace locksim {

/// One value of a field, within the field's bounds. Throws InputError, without a place.
Setting parse_setting(const Field& field, std::string_view text);

/// As a user would write it. A duration is rounded down to whole milliseconds.
std::string format_setting(const Field& field, const Setting& value);

/// What the field takes, for people: "duration", "1 to 15", "read, write".
std::string accepted_values(const Field& field);

/// The default, or what happens without a value, or "required".
std::string default_description(const Field& field);

/// Whom a fault strikes when `on` is left out, and whom else it can: "clients".
std::string target_description(const FaultType& type);

/// A value that the field would take, as JSON, for a message.
std::string example_value(const Field& field);

}  // namespace locksim
