local Lock = recipe {
  help = "As redlock, but it trusts a majority however late, and counts the lease from then.",
  extends = "redlock",
}

function Lock:acquire()
  self.token = unique()
  if redis.majority.call("SET", self.key, self.token, "NX", "PX", self.ttl) then
    return { lease = now() + self.ttl - self.drift }
  end
end

return Lock
