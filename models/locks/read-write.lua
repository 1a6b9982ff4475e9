local Lock, Base = recipe {
  help = "One writer or many readers, by clients.mode; each reader has a lease of its own.",
  extends = "set-nx-px",
}

-- KEYS: the writer's key, the list of readers, and the caller's own key as a reader.
-- A listed reader counts only while its own key lives, so no lease cuts another short.
local ADD_READER = [[
redis.call("SET", KEYS[3], ARGV[1], "PX", ARGV[2])
redis.call("RPUSH", KEYS[2], KEYS[3])
return 1]]

Lock.READ = [[
if redis.call("EXISTS", KEYS[1]) == 1 then return false end
]] .. ADD_READER

Lock.WRITE = [[
for _, reader in ipairs(redis.call("LRANGE", KEYS[2], 0, -1)) do
  if redis.call("EXISTS", reader) == 1 then return false end
end
redis.call("DEL", KEYS[2])
return redis.call("SET", KEYS[1], ARGV[1], "NX", "PX", ARGV[2])]]

Lock.DOWNGRADE = [[
if redis.call("GET", KEYS[1]) ~= ARGV[1] then return false end
redis.call("DEL", KEYS[1])
]] .. ADD_READER

Lock.RELEASE = [[
redis.call("DEL", KEYS[3])
redis.call("LREM", KEYS[2], 0, KEYS[3])
]] .. Base.RELEASE

function Lock:keys(token)
  local readers = "{" .. self.key .. "}:readers"
  return { self.key, readers, readers .. ":" .. token }
end

-- Runs a script that may grant a lease, and returns the end of that lease.
function Lock:ask(source, token)
  local asked = now()
  return redis.eval(source, self:keys(token), { token, self.ttl }) and asked + self.ttl
end

function Lock:acquire()
  local token = unique()
  local lease = self:ask(self.mode == "read" and self.READ or self.WRITE, token)
  if not lease then return end
  self.token = token
  return { lease = lease }
end

function Lock:downgrade()
  local lease = self:ask(self.DOWNGRADE, self.token)
  if lease then renewed(lease) else lost() end
end

function Lock:release()
  redis.eval(self.RELEASE, self:keys(self.token), { self.token })
end

return Lock
