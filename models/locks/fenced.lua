local Lock = recipe {
  help = "One script sets the key and raises a counter, which is the fencing token.",
  extends = "set-nx-px",
  properties = { "fencing-order" },
}

Lock.ACQUIRE = [[
if redis.call("SET", KEYS[1], ARGV[1], "NX", "PX", ARGV[2]) then
  return redis.call("INCR", KEYS[2])
end]]

function Lock:acquire()
  local token, asked = unique(), now()
  local counter = "{" .. self.key .. "}:fence"
  local fence = redis.eval(self.ACQUIRE, { self.key, counter }, { token, self.ttl })
  if fence then
    self.token = token
    return { lease = asked + self.ttl, token = fence }
  end
end

return Lock
