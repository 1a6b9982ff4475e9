-- Each function takes what `recipe` returns, and removes one safeguard from that recipe.
local without = {}

function without.owner_check(Lock)
  Lock.RELEASE = [[return redis.call("DEL", KEYS[1])]]
  return Lock
end

function without.renewal_owner_check(Lock)
  Lock.RENEW = [[return redis.call("PEXPIRE", KEYS[1], ARGV[2])]]
  return Lock
end

function without.renewal(Lock)
  function Lock:renew() return false end
  return Lock
end

function without.ttl(Lock, Base)
  function Lock:acquire()
    local grant = Base.acquire(self)
    if grant then redis.everywhere.call("PERSIST", self.key) end
    return grant
  end
  return Lock
end

function without.quorum(Lock)
  function Lock:poll(...)
    for _, reply in ipairs(redis.all.call(...)) do
      if reply == "OK" then return true end
    end
  end
  return Lock
end

function without.elapsed_check(Lock)
  function Lock:acquire()
    self.token = unique()
    return self:poll("SET", self.key, self.token, "NX", "PX", self.ttl)
  end
  return Lock
end

function without.fence(Lock, Base)
  function Lock:acquire()
    local grant = Base.acquire(self)
    return grant and { lease = grant.lease, token = 1 }
  end
  return Lock
end

return without
