#pragma once

#include <string>
#include <string_view>

#include "tests/unit/trust/case_plan.hpp"

// The commands and scripts that keep a grant in each data type. All of them speak of the Lua
// variables `key`, `value` and `ttl`, so they serve in a client and in a script alike.

namespace locksim::test {

/// The arguments of the command that stores `value`.
std::string put_command(Store store);
/// The arguments of one of the commands that leave a key of at most one grant empty.
std::string removal_command(const RecipePlan& recipe);
/// An expression for whether the key holds `value`, which asks through `link`.
std::string ownership_test(Store store, std::string_view link);

/// Replies nil, or a list of "OK", the PTTL and the fencing token; on several nodes, just "OK".
std::string take_script(const RecipePlan& recipe);
std::string renew_script(const RecipePlan& recipe);
std::string release_script(const RecipePlan& recipe);
std::string verify_script(const RecipePlan& recipe);

}  // namespace locksim::test
