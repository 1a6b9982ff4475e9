#pragma once

#include "models/redis/call.hpp"

// When a grant is over although a server still stores some of it, so that others may tidy up.

namespace locksim::redis {

/// The key has expired, and with it the grants that it was a part of.
void lapse_with(const Key& expired, std::vector<Key>& keys);

/// The text as Unix milliseconds, if it is a time in seconds, milliseconds or microseconds.
std::optional<Sum> as_wall_time(std::string_view text);
/// Whether the text is a time that the server's clock has yet to reach.
bool is_future_time(const std::string& text, Host& host);

/// These members are about to be removed for having scores of at most `bound`.
void note_sweep(Call& call, std::span<const Element> members, std::string_view bound);

}  // namespace locksim::redis
