local Lock = recipe {
  help = "SET NX PX on every master at once; needs a majority, and time left on the lease.",
  extends = "set-nx-px",
  deployment = "independent",
  drift = { derive = "ttl / 100 + 2", help = "Taken off the lease, for clocks that run unevenly" },
}

-- Sends a command to the masters, and returns whether most of them said yes.
function Lock:poll(...) return redis.majority.call(...) end

function Lock:acquire()
  self.token = unique()
  local lease = now() + self.ttl - self.drift
  local won = self:poll("SET", self.key, self.token, "NX", "PX", self.ttl)
  if won and now() < lease then return { lease = lease } end
end

function Lock:release()
  redis.everywhere.eval(self.RELEASE, { self.key }, { self.token })
end

-- A failed attempt may have set some of the keys.
Lock.cleanup = Lock.release

return Lock
