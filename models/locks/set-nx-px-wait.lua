local Lock, Base = recipe {
  help = "As set-nx-px, then WAIT for replicas; with too few, it releases and fails.",
  extends = "set-nx-px",
  deployment = "sentinel",
  acks = { default = 1, help = "Replicas that must have the key" },
  wait_timeout = { default = "1s", help = "How long WAIT waits for them" },
}

local same_connection = redis.with { same_server = true }

function Lock:acquire()
  local grant = Base.acquire(self)
  if not grant then return end
  if same_connection.call("WAIT", self.acks, self.wait_timeout) >= self.acks then return grant end
  return self:release()
end

return Lock
