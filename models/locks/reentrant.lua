local Lock = recipe {
  help = "A hash of owner to hold count, renewed as by watchdog; the owner may take it again.",
  extends = "watchdog",
}

Lock.ACQUIRE = [[
local key, owner, ttl = KEYS[1], ARGV[1], ARGV[2]
if redis.call("EXISTS", key) == 1 and redis.call("HEXISTS", key, owner) == 0 then return 0 end
redis.call("HINCRBY", key, owner, 1)
return redis.call("PEXPIRE", key, ttl)]]

Lock.RENEW = [[
if redis.call("HEXISTS", KEYS[1], ARGV[1]) == 0 then return 0 end
return redis.call("PEXPIRE", KEYS[1], ARGV[2])]]

Lock.RELEASE = [[
local key, owner = KEYS[1], ARGV[1]
if redis.call("HEXISTS", key, owner) == 0 then return 0 end
if redis.call("HINCRBY", key, owner, -1) == 0 then redis.call("DEL", key) end]]

function Lock:keys() return { self.key } end

function Lock:acquire()
  local asked = now()
  if redis.eval(self.ACQUIRE, self:keys(), { client_id(), self.ttl }) == 0 then return end
  self.token, self.holds = client_id(), (self.holds or 0) + 1
  if self.holds == 1 then task.every(self.renew_every, "renew") end
  return { lease = asked + self.ttl }
end

function Lock:release()
  self.holds = self.holds > 1 and self.holds - 1 or nil
  if not self.holds then task.stop("renew") end
  redis.eval(self.RELEASE, self:keys(), { self.token })
end

return Lock
