local Lock = recipe { help = "SET NX with no TTL.", extends = "set-nx-px" }

function Lock:acquire()
  self.token = unique()
  return redis.call("SET", self.key, self.token, "NX") ~= nil
end

return Lock
