local Lock = recipe {
  help = "SET NX PX with a unique token; a script compares and deletes.",
  ttl = { default = "30s", help = "How long the key lives" },
}

Lock.RELEASE = [[
if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end
return 0]]

function Lock:acquire()
  local token, asked = unique(), now()
  if redis.call("SET", self.key, token, "NX", "PX", self.ttl) then
    self.token = token
    return { lease = asked + self.ttl }
  end
end

function Lock:release()
  redis.eval(self.RELEASE, { self.key }, { self.token })
end

return Lock
