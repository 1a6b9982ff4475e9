local Job = workload {
  help = "Raises a counter in a database, with a choice of defences against a stale holder.",
  properties = { "no-lost-update" },
  defence = {
    default = "look-again", options = { "look-again", "mark" },
    help = "Ask Redis for the lock before writing, or mark the row before reading",
  },
}

function Job:run()
  if not acquire() then return end
  local mark = self.defence == "mark" and unique()
  local count = db.call("read", mark)
  work()
  if mark or redis.call("GET", self.lock.key) == self.lock.token then
    db.call("write", count + 1, mark)
  end
  return release()
end

local Db = database()

function Db:init() self.count = 0 end

function Db:read(mark)
  self.mark = mark
  return self.count
end

function Db:write(count, mark)
  if mark ~= self.mark then return false end
  check("no-lost-update", count == self.count + 1, "two increments raised the counter by one")
  self.count = count
  return true
end

return Job
