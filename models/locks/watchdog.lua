local Lock, Base = recipe {
  help = "As set-nx-px, with a background task that renews the key until the release.",
  extends = "set-nx-px",
  renew_every = { derive = "ttl / 3", help = "From the end of one renewal to the next" },
}

Lock.RENEW = script("parts/renew.lua")

function Lock:acquire()
  local grant = Base.acquire(self)
  if grant then task.every(self.renew_every, "renew") end
  return grant
end

function Lock:renew()
  local asked = now()
  if redis.eval(self.RENEW, { self.key }, { self.token, self.ttl }) == 0 then
    lost()
    return false
  end
  renewed(asked + self.ttl)
end

function Lock:release()
  task.stop("renew")
  return Base.release(self)
end

return Lock
