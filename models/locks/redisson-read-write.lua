local Lock = recipe {
  help = "Redisson's RReadWriteLock: one hash with a mode, and an expiring key for each read hold.",
  follows = "Redisson 4.7.1-SNAPSHOT (66863978b)",
  leaves_out = "What redisson leaves out; a writer that also takes the read lock",
  extends = "redisson",
  keep_longest = {
    default = true, help = "Whether a new hold never shortens the TTL; false in old versions",
  },
}

local HELPERS = [[
local function hold_key(reader, hold) return "{" .. key .. "}:" .. reader .. ":" .. hold end
local function remaining() return keep_longest and math.max(run("PTTL", key), 0) or 0 end
]]

local SCRIPTS = { read = {}, write = {} }

SCRIPTS.read.ACQUIRE = [[
if redis.call("HGET", key, "mode") == "write" then return redis.call("PTTL", key) end
redis.call("HSET", key, "mode", "read")
redis.call("SET", hold_key(owner, count(1)), "held", "PX", lease)
if remaining() < lease then redis.call("PEXPIRE", key, lease) end]]

SCRIPTS.read.RENEW = [[
if not owned() then return 0 end
for hold = 1, tonumber(redis.call("HGET", key, owner)) do
  redis.call("PEXPIRE", hold_key(owner, hold), lease)
end
return redis.call("PEXPIRE", key, lease)]]

SCRIPTS.read.RELEASE = [[
if not owned() then return -1 end
local left = count(-1)
redis.call("DEL", hold_key(owner, left + 1))
if left == 0 then redis.call("HDEL", key, owner) end
local longest = 0
for _, reader in ipairs(redis.call("HKEYS", key)) do
  for hold = 1, tonumber(redis.call("HGET", key, reader)) or 0 do
    longest = math.max(longest, redis.call("PTTL", hold_key(reader, hold)))
  end
end
if longest > 0 then
  redis.call("PEXPIRE", key, longest)
  return left
end
redis.call("DEL", key)
wake()
return 0]]

SCRIPTS.write.ACQUIRE = [[
if redis.call("EXISTS", key) == 1 and not owned() then return redis.call("PTTL", key) end
redis.call("HSET", key, "mode", "write")
count(1)
redis.call("PEXPIRE", key, remaining() + lease)]]

function Lock:script(name)
  local own = SCRIPTS[self.mode][name]
  if not own then return self[name] end
  return "local keep_longest = " .. tostring(self.keep_longest) .. "\n" .. HELPERS .. own
end

return Lock
