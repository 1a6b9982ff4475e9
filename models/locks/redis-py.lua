local Lock = recipe {
  help = "redis-py's Lock: SET NX, by default with no TTL, polled until it succeeds.",
  follows = "redis-py 8.0.0 (34817ce2)",
  leaves_out = "The jittered delay before a resend; a token that threads share",
  extends = "set-nx-px",
  clients = { timeout = "5s", resends = 10 },
  ttl = { kind = "duration", help = "timeout: how long the key lives; for ever, if unset" },
  poll = { default = "100ms", help = "sleep: the wait between two tries" },
  wait = { kind = "duration", help = "blocking_timeout; 0 for one try, and no limit if unset" },
}

local budget = include("parts/budget.lua")
local REACQUIRE = script("parts/renew.lua")
local EXTEND = [[
if redis.call("GET", KEYS[1]) ~= ARGV[1] then return 0 end
local left = redis.call("PTTL", KEYS[1])
if left < 0 then return 0 end
return redis.call("PEXPIRE", KEYS[1], left + ARGV[2])]]

function Lock:acquire()
  return self:try(unique(), self.wait ~= 0 and budget.deadline(self.wait))
end

function Lock:try(token, deadline)
  local lease = self.ttl and now() + self.ttl
  if redis.call("SET", self.key, token, "NX", unpack(self.ttl and { "PX", self.ttl } or {})) then
    self.token = token
    return { lease = lease }
  end
  if self.wait == 0 or deadline and now() + self.poll > deadline then return end
  return self:try_later(token, deadline)
end

function Lock:try_later(token, deadline)
  sleep(self.poll)
  return self:try(token, deadline)
end

function Lock:as_owner(source, ...)
  if redis.eval(source, { self.key }, { self.token, ... }) == 0 then
    error { err = "NOTOWNED the lock is no longer this client's" }
  end
end

--- For workloads: adds `extra` milliseconds to the TTL.
function Lock:extend(extra) return self:as_owner(EXTEND, extra) end

--- For workloads: starts the TTL afresh.
function Lock:reacquire()
  local asked = now()
  self:as_owner(REACQUIRE, self.ttl)
  renewed(asked + self.ttl)
end

function Lock:release() return self:as_owner(self.RELEASE) end

return Lock
