local Lock = recipe {
  help = "redsync: waits for every node, checks the time, and releases after each failed try.",
  follows = "redsync 4.17.0 (5560bd2)",
  leaves_out = "Contexts; the SET NX fallback of Extend; Valid",
  extends = "redlock",
  ttl = { default = "8s" },
  drift = { derive = "ttl / 100" },
  try_timeout = { derive = "ttl / 20", help = "How long a try, or its release, waits for a node" },
  tries = { default = 32, help = "Tries in one call of Lock" },
  retry_delay = { default = "50ms..249ms", help = "The wait between two tries" },
  fail_fast = { default = false, help = "Whether a try returns as soon as it is decided" },
  token_per_try = { default = false, help = "A fix: a new token for each try" },
}

local EXTEND = script("parts/renew.lua")

local function voters(self) return self.fail_fast and redis.early_majority or redis.majority end

function Lock:acquire()
  self.token = unique()
  return self:try(self.tries)
end

function Lock:try(tries)
  local nodes = voters(self).with { timeout = self.try_timeout }
  local lease = now() + self.ttl - self.drift
  local won = nodes.call("SET", self.key, self.token, "NX", "PX", self.ttl)
  if won and now() < lease then return { lease = lease } end
  return self:undo(tries - 1)
end

function Lock:undo(tries)
  local nodes = self.fail_fast and redis.early_majority or redis.everywhere
  nodes.with { timeout = self.try_timeout }.eval(self.RELEASE, { self.key }, { self.token })
  if tries > 0 then return self:try_later(tries) end
end

function Lock:try_later(tries)
  if self.token_per_try then self.token = unique() end
  sleep(self.retry_delay)
  return self:try(tries)
end

--- For workloads: returns whether the lock was extended. The old lease may have ended.
function Lock:extend()
  local lease = now() + self.ttl - self.drift
  local won = voters(self).eval(EXTEND, { self.key }, { self.token, self.ttl }) and now() < lease
  if won then renewed(lease) end
  return won
end

Lock.cleanup = nil

return Lock
