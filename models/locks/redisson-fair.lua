local Lock, Base = recipe {
  help = "Redisson's fair lock: a queue of waiters, each with a deadline by the clients' clocks.",
  follows = "Redisson 4.7.1-SNAPSHOT (66863978b)",
  leaves_out = "What redisson leaves out; a waiter's rapid polling while the lock is free for "
    .. "another, in place of which it is woken when the queue can move",
  extends = "redisson",
  properties = { "balanced-holds", "fifo-order" },
  allowance = {
    default = "5m", help = "How long a waiter may hold up the queue, unless wait is set",
  },
  lower_deadlines = {
    default = true, help = "Whether a grant brings the deadlines forward; false in old versions",
  },
}

-- The last three arguments are the client's clock, the allowance, and what a grant takes off.
Lock.PRELUDE = Base.PRELUDE .. [[
local queue, deadlines = "{" .. key .. "}:queue", "{" .. key .. "}:deadlines"
local clock, allowance = tonumber(ARGV[#ARGV - 2]), tonumber(ARGV[#ARGV - 1])
local function deadline_of(waiter) return tonumber(run("ZSCORE", deadlines, waiter)) end
local function live_head()
  local head = run("LINDEX", queue, 0)
  if not head or deadline_of(head) > clock then return head end
  run("ZREM", deadlines, run("LPOP", queue))
  return live_head()
end
local function leave_queue(step)
  local behind = false
  for _, waiter in ipairs(run("LRANGE", queue, 0, -1)) do
    if behind then run("ZINCRBY", deadlines, -step, waiter) end
    behind = behind or waiter == owner
  end
  run("ZREM", deadlines, owner)
  run("LREM", queue, 0, owner)
end
local function wake()
  local head = run("LINDEX", queue, 0)
  if head then run("PUBLISH", queue .. ":" .. head, "your turn") end
end
]]

Lock.ACQUIRE = [[
local head, free = live_head(), redis.call("EXISTS", key) == 0
if free and head == owner then leave_queue(tonumber(ARGV[#ARGV])) end
if owned() or free and (not head or head == owner) then
  count(1)
  redis.call("PEXPIRE", key, lease)
  return nil
end
if not deadline_of(owner) then
  local last = redis.call("LINDEX", queue, -1)
  local turn = last and deadline_of(last) or clock + redis.call("PTTL", key)
  redis.call("ZADD", deadlines, turn + allowance, owner)
  redis.call("RPUSH", queue, owner)
end
if free then return math.min(deadline_of(head) - clock, lease) end
return redis.call("PTTL", key)]]

Lock.RELEASE = "live_head()\n" .. Base.RELEASE

Lock.GIVE_UP = [[
leave_queue(allowance)
if redis.call("EXISTS", key) == 0 then wake() end]]

function Lock:channel() return "{" .. self.key .. "}:queue:" .. client_id() end

function Lock:command(source, step, ...)
  local command = Base.command(self, source, step, ...)
  local allowance = self.wait and self.wait > 0 and self.wait or self.allowance
  table.insert(command, source == self.RENEW and 0 or wall_clock())
  table.insert(command, allowance)
  table.insert(command, self.lower_deadlines and allowance or 0)
  return command
end

-- The main task's first request fixes the client's place, so another task asks for INFO.
function Lock:acquire()
  if self.acks ~= "none" and not shared.replicas then
    task.start("replicas")
    task.join("replicas")
  end
  return self:join_queue()
end

Lock.join_queue = Base.acquire

-- For fifo-order, queueing() gives up the old place, and another task's request takes no new one.
function Lock:give_up()
  queueing()
  task.start("leave_queue")
  task.join("leave_queue")
end

function Lock:leave_queue()
  redis.with { resends = self.retries }.call(unpack(self:command(self.GIVE_UP, 0)))
end

return Lock
