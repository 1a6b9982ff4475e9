local Lock, Base = recipe {
  help = "As reentrant, but clients wait in a queue on the server, and only its head is granted.",
  extends = "reentrant",
  properties = { "fifo-order" },
}

-- A waiter keeps a key of its own alive, so that a dead one does not block the queue.
-- That key's name is also the channel on which it is woken.
local FIND_HEAD = [[
local queue = KEYS[2]
local head = redis.call("LINDEX", queue, 0)
while head and redis.call("EXISTS", queue .. ":" .. head) == 0 do
  redis.call("LPOP", queue)
  head = redis.call("LINDEX", queue, 0)
end
]]

Lock.ACQUIRE = FIND_HEAD .. [[
local place = queue .. ":" .. ARGV[1]
local turn = redis.call("EXISTS", KEYS[1]) == 0 and (not head or head == ARGV[1])
if not turn and redis.call("HEXISTS", KEYS[1], ARGV[1]) == 0 then
  if redis.call("EXISTS", place) == 0 then
    redis.call("LREM", queue, 0, ARGV[1])
    redis.call("RPUSH", queue, ARGV[1])
  end
  redis.call("SET", place, "waiting", "PX", ARGV[2])
  return 0
end
if head == ARGV[1] then
  redis.call("LPOP", queue)
  redis.call("DEL", place)
end
]] .. Base.ACQUIRE

Lock.RELEASE = Base.RELEASE .. "\n" .. FIND_HEAD .. [[
if head and redis.call("EXISTS", KEYS[1]) == 0 then
  redis.call("PUBLISH", queue .. ":" .. head, "your turn")
end]]

function Lock:keys() return { self.key, "{" .. self.key .. "}:queue" } end
function Lock:channel() return self:keys()[2] .. ":" .. client_id() end

Lock.try = Base.acquire

function Lock:acquire()
  local grant = self:try()
  if grant then return grant end
  redis.subscribe(self:channel())
  return self:await_turn()
end

function Lock:await_turn()
  local grant = self:try()
  if not grant then
    receive(self.renew_every)
    return self:await_turn()
  end
  redis.with { wait = false }.call("UNSUBSCRIBE", self:channel())
  clear_inbox()
  return grant
end

return Lock
