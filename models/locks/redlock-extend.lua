local Lock, Base = recipe {
  help = "As redlock, with a background task that extends the lease on a majority in time.",
  extends = "redlock",
  renew_every = { derive = "ttl / 3", help = "From the end of one extension to the next" },
}

Lock.RENEW = include("watchdog.lua").RENEW

function Lock:acquire()
  local grant = Base.acquire(self)
  if not grant then return end
  self.lease = grant.lease
  task.every(self.renew_every, "renew")
  return grant
end

function Lock:renew()
  local lease = now() + self.ttl - self.drift
  local won = redis.majority.eval(self.RENEW, { self.key }, { self.token, self.ttl })
  if not won or now() >= self.lease then
    lost()
    return false
  end
  self.lease = lease
  renewed(lease)
end

function Lock:release()
  task.stop("renew")
  self.lease = nil
  return Base.release(self)
end

return Lock
