#pragma once

#include <map>
#include <string_view>

namespace locksim {

/// Every Lua file below models/, by its path there, such as "locks/redlock.lua".
const std::map<std::string_view, std::string_view>& builtin_lua_files();

}  // namespace locksim
