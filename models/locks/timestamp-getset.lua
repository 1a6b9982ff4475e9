local Lock = recipe {
  help = "SETNX with the deadline as the value; GETSET takes over once a client finds it passed.",
  ttl = { default = "30s", help = "From the client's wall clock to the deadline that it stores" },
}

local function has_passed(deadline) return tonumber(deadline) < wall_clock() end

function Lock:acquire()
  local asked, deadline = now(), wall_clock() + self.ttl
  if redis.call("SETNX", self.key, deadline) == 1 then return self:hold(asked, deadline) end
  return self:take_over()
end

function Lock:take_over()
  local seen = redis.call("GET", self.key)
  if not seen or not has_passed(seen) then return end
  local asked, deadline = now(), wall_clock() + self.ttl
  local replaced = redis.call("GETSET", self.key, deadline)
  if not replaced or has_passed(replaced) then return self:hold(asked, deadline) end
end

function Lock:hold(asked, deadline)
  self.deadline = deadline
  return { lease = asked + self.ttl }
end

function Lock:release()
  if not has_passed(self.deadline) then redis.call("DEL", self.key) end
end

return Lock
