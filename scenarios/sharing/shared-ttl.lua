local Lock = recipe {
  help = "Readers share one key, and each sets that key's TTL to its own.",
  ttl = { default = "30s", help = "How long the key lives" },
}

local ACQUIRE = [[
local mode = redis.call("HGET", KEYS[1], "mode")
if mode and (mode == "write" or ARGV[2] == "write") then return false end
redis.call("HSET", KEYS[1], "mode", ARGV[2], ARGV[1], 1)
return redis.call("PEXPIRE", KEYS[1], ARGV[3])]]

local RELEASE = [[
redis.call("HDEL", KEYS[1], ARGV[1])
if redis.call("HLEN", KEYS[1]) == 1 then redis.call("DEL", KEYS[1]) end]]

function Lock:acquire()
  local asked = now()
  self.token = unique()
  if redis.eval(ACQUIRE, { self.key }, { self.token, self.mode, self.ttl }) then
    return { lease = asked + self.ttl }
  end
end

function Lock:release()
  redis.eval(RELEASE, { self.key }, { self.token })
end

return Lock
