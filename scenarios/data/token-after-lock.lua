local Lock, Base = recipe {
  help = "As set-nx-px, and then draws a fencing token in a request of its own.",
  extends = "set-nx-px",
}

function Lock:acquire()
  local grant = Base.acquire(self)
  return grant and { lease = grant.lease, token = redis.call("INCR", "fence") }
end

return Lock
