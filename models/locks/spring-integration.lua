local Lock, Base = recipe {
  help = "Spring's RedisLockRegistry: a mutex in the process, then a key with the registry's id.",
  follows = "Spring Integration 7.2.0-SNAPSHOT (f369e899dd)",
  leaves_out = "The native compare-and-set commands, for which scripts stand in; the subscription "
    .. "that a registry's locks share; steps of the wall clock during a wait",
  extends = "local-mutex",
  ttl = { default = "60s", help = "expireAfter: how long the key lives" },
  wait = { kind = "duration", help = "The limit of tryLock; if unset, lock() has none" },
  waiting = { default = "spin", options = { "spin", "pub-sub" }, help = "RedisLockType" },
  poll = { default = "100ms", help = "The wait between two tries, when spinning" },
  renew = { default = false, help = "Whether the registry has a scheduler that renews the key" },
  renew_every = { derive = "ttl / 3", help = "From the end of one renewal to the next" },
  stop_renewal_first = { default = false, help = "A fix: end the renewal before the release" },
}

local budget = include("parts/budget.lua")
local RENEW = script("parts/renew.lua")

local ACQUIRE = [[
local holder = redis.call("GET", KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
redis.call("SET", KEYS[1], ARGV[1], "PX", ARGV[2])
return 1]]

local RELEASE = [[
if redis.call("GET", KEYS[1]) ~= ARGV[1] then return 0 end
if ARGV[3] == "pub-sub" then redis.call("PUBLISH", KEYS[1] .. ":unlocked", "free") end
return redis.call("UNLINK", KEYS[1])]]

Lock.lock_locally, Lock.unlock_locally = Base.acquire, Base.release

function Lock:succeeds(source)
  return redis.eval(source, { self.key }, { process_id(), self.ttl, self.waiting }) == 1
end

function Lock:acquire() return self:enter_process(budget.deadline(self.wait)) end

function Lock:enter_process(deadline)
  if deadline and not self.holds and shared[self.key] then
    local limit = budget.cap(deadline, math.huge)
    if not (limit and wait(self.key, limit)) then return end
    return self:enter_process(deadline)
  end
  self:lock_locally()
  self.trying = true
  return self:try(deadline)
end

function Lock:try(deadline)
  local asked = now()
  if not self:succeeds(ACQUIRE) then return self:await_unlock(deadline) end
  self.trying = nil
  self:unsubscribe()
  if self.renew and self.holds == 1 then task.every(self.renew_every, "keep_alive") end
  return { lease = asked + self.ttl }
end

function Lock:await_unlock(deadline)
  local limit = budget.cap(deadline, deadline and math.huge or self.ttl)
  if not limit then return end
  if self.waiting == "spin" then
    sleep(self.poll)
  elseif self.subscribed then
    receive(limit)
  else
    self.subscribed = true
    redis.subscribe(self.key .. ":unlocked")
  end
  return self:try(deadline)
end

function Lock:unsubscribe()
  if not self.subscribed then return end
  self.subscribed = nil
  redis.with { wait = false }.call("UNSUBSCRIBE", self.key .. ":unlocked")
  clear_inbox()
end

-- Only the local mutex is given back: a key that a failed request set stays.
function Lock:cleanup()
  if not self.trying then return end
  self.trying = nil
  self:unsubscribe()
  return self:unlock_locally()
end

function Lock:keep_alive()
  local asked = now()
  if not self:succeeds(RENEW) then return false end
  renewed(asked + self.ttl)
end

function Lock:release()
  if self.holds == 1 then
    if self.stop_renewal_first then task.stop("keep_alive") end
    if pcall(self.succeeds, self, RELEASE) then task.stop("keep_alive") end
  end
  return self:unlock_locally()
end

return Lock
