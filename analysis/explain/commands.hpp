#pragma once

#include <string>
#include <vector>

#include "models/value/value.hpp"

// Commands and replies in words. A script is named by the commands that it calls: "EVAL[GET,DEL]".

namespace locksim::explain {

/// Exactly as sent.
std::vector<std::string> command_words(const Value& command);
/// "SET NX"
std::string command_label(const Value& command);
/// "SET lock A1 NX PX 10000"
std::string command_brief(const Value& command);

/// "OK", "nil", "\"A1\"", "[1, 2]", "error BUSY"
std::string reply_brief(const Value& reply);
/// As a result holds it: a table with any named field has only named fields.
Value plain_reply(const Value& reply);

}  // namespace locksim::explain
