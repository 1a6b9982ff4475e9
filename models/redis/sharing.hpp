#pragma once

#include <functional>

#include "models/redis/call.hpp"

// A server with a crowd: clients of whom a proof knows only what they can do.
//
// A session is private to its connection, and a key with a token in its name to the maker of that
// token. The rest of the data is shared. Commands that would see the private data of others answer
// with an unknown, or throw CapReached.

namespace locksim::redis {

/// Without the wall-clock times that are kept beside timers.
Value shared_part(const Value& data);
/// The data without the private keys whose names fail the test and, unless `with_shared`, without
/// its shared part.
Value kept_part(const Value& data, const std::function<bool(const std::string& name)>& keeps,
                bool with_shared);
/// The data with its shared part replaced.
Value with_shared_part(const Value& data, const Value& shared);
/// What one expiry, one eviction or a restart can leave of a shared part.
std::vector<Value> remnants_of(const Value& shared);

/// Throws CapReached if the server has a crowd.
void refuse_crowd(const Call& call, std::string_view what);
/// As Call::count, but any count past the exact ones is just "large".
std::optional<Sum> count_in_crowd(const Call& call, const Sum& before, const Sum& step);
bool is_large_count(const Sum& number);
/// Completes Call::reach. `before` are the keys as the call found them.
void note_changes(Call& call, const std::vector<Key>& before);

}  // namespace locksim::redis
