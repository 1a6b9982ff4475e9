local Lock = recipe {
  help = "node-redlock: returns at a quorum, never checks the time, and retries with one token.",
  follows = "node-redlock 5.0.0-beta.2 (afe5cf9)",
  leaves_out = "Several keys in one lock; steps of the client's wall clock; the return at a "
    .. "quorum when the nodes are even in number. clients.timeout stands for the transport's",
  extends = "redlock",
  drift = { derive = "(ttl + 50) / 100 + 2" },
  retries = { default = 10, help = "retryCount, for acquire, extend and release alike" },
  retry_forever = { default = false, help = "A retryCount of -1" },
  retry_delay = { default = "100ms..300ms", help = "retryDelay, with its jitter" },
  using = { default = false, help = "Whether using() extends the lock, and signals its loss" },
  extend_before = { default = "500ms", help = "automaticExtensionThreshold" },
  release_between = { default = false, help = "A fix: release after every try that fails" },
}

Lock.ACQUIRE = [[return redis.call("SET", KEYS[1], ARGV[1], "NX", "PX", ARGV[2]) and 1 or 0]]
Lock.EXTEND = script("parts/renew.lua")

function Lock:vote(name)
  local keys, arguments = { self.key }, { self.token, self.ttl }
  if redis.nodes() % 2 == 1 then return redis.early_majority.eval(self[name], keys, arguments) end
  local ayes = 0
  for _, reply in ipairs(redis.all.eval(self[name], keys, arguments)) do
    if reply == 1 then ayes = ayes + 1 end
  end
  if ayes * 2 == redis.nodes() then return self:hang() end
  return ayes >= redis.quorum()
end

function Lock:hang()
  note("the votes are tied, so neither side reaches a quorum and the call never returns")
  wait("a quorum")
end

--- Returns the end of the lease, counted from the try that won, or nil.
function Lock:execute(name, retries)
  local lease = name == "RELEASE" or now() + self.ttl - self.drift
  if self:vote(name) then return lease end
  if self.retry_forever then return self:retry(name, retries) end
  if retries > 0 then return self:retry(name, retries - 1) end
end

function Lock:retry(name, retries)
  if self.release_between and name == "ACQUIRE" then self:cleanup() end
  sleep(self.retry_delay)
  return self:execute(name, retries)
end

function Lock:acquire()
  self.token = unique()
  local lease = self:execute("ACQUIRE", self.retries)
  if not lease then return end
  if self.using then self:arm(lease) end
  return { lease = lease }
end

function Lock:arm(lease) task.after(lease - now() - self.extend_before, "extend", lease) end

function Lock:extend(old_lease)
  if now() > old_lease then return lost() end
  self.extending = true
  local lease = self:execute("EXTEND", self.retries)
  self.extending = nil
  if self.leaving then return end
  if not lease then return self:extend(old_lease) end
  renewed(lease)
  return self:arm(lease)
end

function Lock:release()
  if self.extending then
    self.leaving = true
    task.join("extend")
    self.leaving = nil
  end
  if self.using then task.stop("extend") end
  return self:execute("RELEASE", self.retries)
end

function Lock:cleanup() self:vote("RELEASE") end

return Lock
