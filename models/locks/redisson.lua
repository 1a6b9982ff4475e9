local Lock = recipe {
  help = "Redisson's RLock: hold counts in a hash, a watchdog or a fixed lease, pub/sub and WAIT.",
  follows = "Redisson 4.7.1-SNAPSHOT (66863978b)",
  leaves_out = "The timer and the subscription that a client's locks and threads share; "
    .. "WAITAOF; forceUnlock; resends under Sentinel once no replica is connected; the marker of "
    .. "an unlock that frees the lock",
  extends = "parts/redisson-driver.lua",
  properties = { "balanced-holds" },
  ttl = { default = "30s", help = "lockWatchdogTimeout: the lease that the watchdog renews" },
  renew_every = { derive = "ttl / 3", help = "From the end of one renewal to the next" },
  lease = { kind = "duration", help = "leaseTime: a fixed lease, with no watchdog" },
  wait = { kind = "duration", help = "waitTime of tryLock; if unset, lock() waits without limit" },
  count = {
    default = "server", options = { "server", "client" },
    help = "Whose hold count the hash stores; client is a proposed fix",
  },
  renew_until = {
    default = "unlock", options = { "unlock", "freed", "error" },
    help = "What ends renewal: the last unlock; in old versions a count of 0, or any error too",
  },
  undo = { default = true, help = "Whether a lock that WAIT failed is undone and repeated" },
  recheck = { default = true, help = "Whether a waiter tries again once it has subscribed" },
}

local budget = include("parts/budget.lua")
local unawaited = redis.with { wait = false }

-- Opens every script. ARGV[3] is the client's own count, if that is to be stored. A trace names
-- a script after its direct calls, so these helpers go through `run`.
Lock.PRELUDE = [[
local run, key, owner, lease = redis.call, KEYS[1], ARGV[1], tonumber(ARGV[2])
local function count(step)
  if ARGV[3] == "-" then return run("HINCRBY", key, owner, step) end
  run("HSET", key, owner, ARGV[3])
  return tonumber(ARGV[3])
end
local function owned() return run("HEXISTS", key, owner) == 1 end
local function wake() run("PUBLISH", "{" .. key .. "}:channel", "free") end
]]

-- Replies nil for a grant, else how long to wait.
Lock.ACQUIRE = [[
if redis.call("EXISTS", key) == 1 and not owned() then return redis.call("PTTL", key) end
count(1)
redis.call("PEXPIRE", key, lease)]]

Lock.RENEW = [[
if not owned() then return 0 end
return redis.call("PEXPIRE", key, lease)]]

-- Replies the holds that are left, or -1 to a stranger.
Lock.RELEASE = [[
if not owned() then return -1 end
local left = count(-1)
if left > 0 then
  redis.call("PEXPIRE", key, lease)
else
  redis.call("DEL", key)
  wake()
end
return left]]

-- An unlock leaves its result under a name of its own, so that a second copy does nothing. After
-- one that frees the lock, a second copy finds no hold anyway.
local ONLY_ONCE = [[
local marker = "{" .. key .. "}:unlock:" .. ARGV[4]
local result = tonumber(run("GET", marker))
if result then return result end
result = unlock()
if result > 0 then run("SET", marker, result, "PX", ARGV[5]) end
return result]]
local MARKER_LIFE = 20000

function Lock:script(name) return self[name] end
function Lock:channel() return "{" .. self.key .. "}:channel" end
function Lock:lifetime() return self.lease or self.ttl end

function Lock:command(source, step, ...)
  local holds = self.count == "client" and (self.holds or 0) + step or "-"
  return { "EVAL", self.PRELUDE .. source, 1, self.key, client_id(), self:lifetime(), holds, ... }
end

function Lock:acquire()
  local deadline = self.wait ~= 0 and budget.deadline(self.wait)
  local grant, delay = self:try(self.retries)
  if grant then return grant end
  if self.wait == 0 or not budget.cap(deadline, math.huge) then return self:give_up() end
  if self.recheck then return self:subscribe(deadline) end
  return self:subscribe(deadline, delay)
end

function Lock:subscribe(deadline, delay)
  self.subscribed = true
  redis.subscribe(self:channel())
  if delay then return self:await_unlock(deadline, delay) end
  return self:contend(deadline)
end

function Lock:contend(deadline)
  local grant, delay = self:try(self.retries)
  if not grant then return self:await_unlock(deadline, delay) end
  self:unsubscribe()
  return grant
end

function Lock:await_unlock(deadline, delay)
  local limit = budget.cap(deadline, delay < 0 and math.huge or delay)
  if not limit then return self:give_up() end
  receive(limit)
  return self:resume(deadline)
end

function Lock:resume(deadline)
  if not budget.cap(deadline, math.huge) then return self:give_up() end
  return self:contend(deadline)
end

function Lock:give_up() end

function Lock:unsubscribe()
  if not self.subscribed then return end
  self.subscribed = nil
  unawaited.call("UNSUBSCRIBE", self:channel())
  clear_inbox()
end

Lock.cleanup = Lock.unsubscribe

--- Returns a grant, or nil and how long to wait.
function Lock:try(repeats)
  local asked = now()
  local command = self:command(self:script("ACQUIRE"), 1)
  local answered, reply = pcall(self.send, self, "lock", command, self.retries)
  if answered and reply then return nil, reply end
  if answered then return self:hold(asked + self:lifetime()) end
  if not (self.undo and reply.err:find("^UNSYNCED")) then error(reply) end
  return self:undo_and_repeat(repeats)
end

function Lock:undo_and_repeat(repeats)
  pcall(self.unlock, self)
  if repeats == 0 then error { err = "UNSYNCED too few replicas acknowledged" } end
  return self:try(repeats - 1)
end

function Lock:hold(lease)
  self.holds = (self.holds or 0) + 1
  local renewing = self.holds > 1 or self.renew_until == "freed" and task.running("renew")
  if not (self.lease or renewing) then task.every(self.renew_every, "renew") end
  return { lease = lease }
end

-- The holder is never told of a loss, so this does not call lost().
function Lock:renew()
  local asked, command = now(), self:command(self:script("RENEW"), 0)
  local retries = self.renew_until == "error" and 0 or self.retries
  local answered, reply = pcall(self.send, self, "renew", command, retries)
  if not answered then return self.renew_until ~= "error" end
  if reply == 0 then return false end
  renewed(asked + self.ttl)
end

function Lock:unlock()
  local request = unique()
  local source = "local function unlock()\n" .. self:script("RELEASE") .. "\nend\n" .. ONLY_ONCE
  local left = self:send("unlock", self:command(source, 0, request, MARKER_LIFE), self.retries)
  if left > 0 then unawaited.call("DEL", "{" .. self.key .. "}:unlock:" .. request) end
  return left
end

function Lock:release()
  self.holds = self.holds > 1 and self.holds - 1 or nil
  local answered, left = pcall(self.unlock, self)
  local still_held = answered and left > 0
  if self.holds then return end
  if not (still_held and self.renew_until == "freed") then task.stop("renew") end
  check("balanced-holds", not still_held,
    "the last unlock returned, but the server still counts a hold")
end

return Lock
