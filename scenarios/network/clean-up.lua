local Lock = recipe {
  help = "As set-nx-px, but it releases after a failed attempt, which may have set the key.",
  extends = "set-nx-px",
}

function Lock:acquire()
  local asked = now()
  self.token = unique()
  if redis.call("SET", self.key, self.token, "NX", "PX", self.ttl) then
    return { lease = asked + self.ttl }
  end
end

Lock.cleanup = Lock.release

return Lock
