local Lock, Base = recipe {
  help = "ShedLock on Redis: one try, and by default a release that does not check the owner.",
  follows = "ShedLock 7.9.0 (2495b1406)",
  leaves_out = "Time that passes, or a step of the client's wall clock, between making the lock's "
    .. "configuration and sending SET; the fixed rate of keep-alive, which here is a fixed delay",
  extends = "set-nx-px",
  ttl = { default = "30s", help = "lockAtMostFor: how long the key lives" },
  at_least = { default = "0s", help = "lockAtLeastFor: an earlier release only shortens the TTL" },
  safe_update = { default = false, help = "safeUpdate: whether changes check the owner" },
  keep_alive = { default = false, help = "Whether the key is extended every half of ttl" },
}

local RENEW = script("parts/renew.lua")

function Lock:acquire()
  local grant = Base.acquire(self)
  if not grant then return end
  if self.at_least > 0 then self.earliest = grant.lease - self.ttl + self.at_least end
  if self.keep_alive then task.after(self.ttl / 2, "extend", grant.lease) end
  return grant
end

function Lock:set_ttl(ttl)
  if self.safe_update then return redis.eval(RENEW, { self.key }, { self.token, ttl }) == 1 end
  return redis.call("SET", self.key, self.token, "XX", "PX", ttl) ~= nil
end

-- The job is not interrupted when this stops, so it does not call lost().
function Lock:extend(lease)
  local asked = now()
  if asked > lease or not self:set_ttl(self.ttl) then return end
  renewed(asked + self.ttl)
  task.after(self.ttl / 2, "extend", asked + self.ttl)
end

function Lock:release()
  if self.keep_alive then task.stop("extend") end
  local keep_for = self.earliest and self.earliest - now() or 0
  self.earliest = nil
  if keep_for > 0 then return self:set_ttl(keep_for) end
  if self.safe_update then return Base.release(self) end
  redis.call("DEL", self.key)
end

return Lock
