#pragma once

#include "models/redis/call.hpp"

namespace locksim::redis {

/// One of the four ways to state a deadline: EX, PX, EXAT or PXAT.
struct ExpiryUnit {
  double millis = 1;
  bool absolute = false;
};
inline constexpr ExpiryUnit in_seconds{1000, false};
inline constexpr ExpiryUnit in_millis{1, false};
inline constexpr ExpiryUnit at_second{1000, true};
inline constexpr ExpiryUnit at_milli{1, true};

/// The unit that an upper-case option names, if it is one of the four.
std::optional<ExpiryUnit> expiry_unit(std::string_view option);

/// The true time at which the server's clock reaches the deadline. It may have passed.
Sum due_time(Call& call, const Words& words, const Sum& amount, ExpiryUnit unit);
/// The same for an argument of SET and its relatives, which must be above zero.
Sum positive_due_time(Call& call, const Words& words, const std::string& amount, ExpiryUnit unit);

/// Gives a key a new deadline, or deletes it if that is not in the future.
void expire_at(Call& call, Key& key, const Sum& due);
/// Takes a key's TTL away. False if it had none.
bool make_persistent(Call& call, Key& key);

}  // namespace locksim::redis
