-- A lock recipe: what one client does to take the lock and to give it back.
-- Each call to Redis is a round trip, so other clients and faults can come between any two.

-- Parameters are set in a scenario as lock.ttl, and read here as self.ttl, in milliseconds.
local Lock = recipe {
  help = "Our own lock",
  ttl = { default = "30s", help = "How long the key lives" },
}

-- A server script runs as one step. Paste yours in unchanged.
local RELEASE = [[
local owner = redis.call("GET", KEYS[1])
if owner ~= ARGV[1] then return 0 end
return redis.call("DEL", KEYS[1])]]

-- One attempt. Return a table to enter the critical section, or nothing to fail.
function Lock:acquire()
  self.token = unique() -- Keep what you need later in self.
  local asked = now()
  if redis.call("SET", self.key, self.token, "NX", "PX", self.ttl) then
    return { lease = asked + self.ttl } -- Until when this client believes that it holds the lock.
  end
end

function Lock:release()
  redis.eval(RELEASE, { self.key }, { self.token })
end

return Lock
