#include "tests/unit/trust/grant_storage.hpp"

#include <vector>

#include "tests/unit/trust/lua_text.hpp"

namespace locksim::test {
namespace {

std::vector<std::string> removal_commands(Store store) {
  std::vector<std::string> commands{R"("DEL", key)", R"("UNLINK", key)", R"("PEXPIRE", key, 0)"};
  const auto add = [&](const std::vector<std::string>& more) {
    commands.insert(commands.end(), more.begin(), more.end());
  };
  if (store == Store::string) add({R"("GETDEL", key)"});
  if (store == Store::hash) add({R"("HDEL", key, "owner")"});
  if (store == Store::list) add({R"("LPOP", key)", R"("RPOP", key)", R"("LTRIM", key, 1, 0)"});
  if (store == Store::sorted_set) {
    add({R"("ZPOPMIN", key)", R"("ZPOPMAX", key)", R"("ZREMRANGEBYRANK", key, 0, -1)",
         R"("ZREMRANGEBYSCORE", key, "-inf", "+inf")"});
  }
  return commands;
}

LuaText begin_script() {
  LuaText lua;
  lua.line("local key, value, ttl = KEYS[1], ARGV[1], ARGV[2]");
  return lua;
}

void write_refusal(LuaText& lua, const RecipePlan& recipe) {
  if (recipe.store == Store::deadline) {
    lua.line(R"(local ends = redis.call("HGET", key, "ends"))");
    lua.line("if ends and tonumber(ends) > tonumber(ARGV[3]) then return false end");
  } else if (recipe.admits_readers) {
    lua.line(R"(local reads = ARGV[3] == "read")");
    lua.line(R"(local joins = reads and redis.call("SISMEMBER", key, "readers") == 1)");
    lua.line(R"(if redis.call("EXISTS", key) == 1 and not joins then return false end)");
    lua.line(R"(if reads then redis.call("SADD", key, "readers") end)");
  } else {
    lua.line(R"(if redis.call("EXISTS", key) == 1 then return false end)");
  }
}

void write_expiry(LuaText& lua, Store store) {
  if (store == Store::deadline) {
    lua.line(R"(redis.call("HSET", key, "ends", tonumber(ARGV[3]) + tonumber(ttl)))");
  } else {
    lua.line(R"(redis.call("PEXPIRE", key, ttl))");
  }
}

/// Returns Lua for the token.
std::string write_server_fence(LuaText& lua, const RecipePlan& recipe) {
  if (recipe.fence == Fence::server_clock) {
    lua.line(R"(local time = redis.call("TIME"))");
    lua.line("local fence = time[1] * 1000 + math.floor(time[2] / 1000)");
  } else if (is_any(recipe.fence, Fence::counter, Fence::expiring_counter)) {
    lua.line(R"(local fence = redis.call("INCR", KEYS[2]))");
    if (recipe.fence == Fence::expiring_counter) lua.line(R"(redis.call("PEXPIRE", KEYS[2], ttl))");
  } else {
    return "false";
  }
  return "fence" + recipe.fence_relabelling;
}

void write_ownership_guard(LuaText& lua, Store store) {
  lua.line("if not ({}) then return 0 end", ownership_test(store, "redis"));
}

}  // namespace

std::string put_command(Store store) {
  if (store == Store::string) return R"("SET", key, value)";
  if (store == Store::set) return R"("SADD", key, value)";
  if (store == Store::sorted_set) return R"("ZADD", key, 1, value)";
  if (store == Store::list) return R"("RPUSH", key, value)";
  return R"("HSET", key, "owner", value)";
}

std::string removal_command(const RecipePlan& recipe) {
  const std::vector<std::string> commands = removal_commands(recipe.store);
  return commands[static_cast<std::size_t>(recipe.removal) % commands.size()];
}

std::string ownership_test(Store store, std::string_view link) {
  const std::string call = fmt::format("{}.call", link);
  if (store == Store::string) return call + R"(("GET", key) == value)";
  if (store == Store::set) return call + R"(("SISMEMBER", key, value) == 1)";
  if (store == Store::sorted_set) return call + R"(("ZSCORE", key, value))";
  if (store == Store::list) return call + R"(("LINDEX", key, 0) == value)";
  return call + R"(("HGET", key, "owner") == value)";
}

std::string take_script(const RecipePlan& recipe) {
  LuaText lua = begin_script();
  write_refusal(lua, recipe);
  lua.line("redis.call({})", put_command(recipe.store));
  write_expiry(lua, recipe.store);
  if (recipe.spread != Spread::one_server) {
    lua.line(R"(return "OK")");
    return lua.text();
  }
  const std::string fence = write_server_fence(lua, recipe);
  lua.line(R"(return {{ "OK", {}, {} }})",
           recipe.lease == Lease::from_pttl ? R"(redis.call("PTTL", key))" : "false", fence);
  return lua.text();
}

std::string renew_script(const RecipePlan& recipe) {
  LuaText lua = begin_script();
  if (recipe.renews_blindly) {
    lua.line(R"(if redis.call("EXISTS", key) == 0 then return 0 end)");
  } else {
    write_ownership_guard(lua, recipe.store);
  }
  if (!recipe.rewritten_value.empty()) {
    lua.line("value = {}", recipe.rewritten_value);
    if (!is_any(recipe.store, Store::string, Store::hash)) lua.line(R"(redis.call("DEL", key))");
    lua.line("redis.call({})", put_command(recipe.store));
  }
  write_expiry(lua, recipe.store);
  lua.line("return 1");
  return lua.text();
}

std::string release_script(const RecipePlan& recipe) {
  LuaText lua = begin_script();
  write_ownership_guard(lua, recipe.store);
  if (recipe.admits_readers) {
    lua.line(R"(redis.call("SREM", key, value))");
    lua.line(R"(if redis.call("SCARD", key) > 1 then return 1 end)");
  }
  lua.line("redis.call({})", removal_command(recipe));
  lua.line("return 1");
  return lua.text();
}

std::string verify_script(const RecipePlan& recipe) {
  LuaText lua = begin_script();
  write_ownership_guard(lua, recipe.store);
  // A key with no TTL gives -1, and counts as held.
  lua.line(R"(local left = redis.call("PTTL", key))");
  lua.line("return (left < 0 or left > 1) and 1 or 0");
  return lua.text();
}

}  // namespace locksim::test
