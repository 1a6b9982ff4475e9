local Lock = recipe {
  help = "As set-nx-px, but the value names the client and not the attempt.",
  extends = "set-nx-px",
}

function Lock:acquire()
  local asked = now()
  self.token = client_id()
  if redis.call("SET", self.key, self.token, "NX", "PX", self.ttl) then
    return { lease = asked + self.ttl }
  end
end

return Lock
