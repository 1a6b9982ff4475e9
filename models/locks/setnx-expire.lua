local Lock = recipe {
  help = "SETNX and then PEXPIRE, in two round trips; released with DEL.",
  extends = "plain-del",
}

function Lock:acquire()
  local asked = now()
  if redis.call("SETNX", self.key, unique()) == 1 then
    redis.call("PEXPIRE", self.key, self.ttl)
    return { lease = asked + self.ttl }
  end
end

return Lock
