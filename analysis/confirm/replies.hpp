#pragma once

#include "models/redis/state.hpp"

namespace locksim::confirm {

/// Whether a real server's reply to a command means the same as the model's. Errors are compared
/// by their first word, fractions by value, and TIME to the millisecond, since versions differ in
/// the rest.
bool same_reply(const redis::Words& command, Value model, Value real);

/// On one line: nil, 1, "text", OK, [1, 2], or an error's text.
std::string reply_text(const Value& reply);

}  // namespace locksim::confirm
