local Lock, Base = recipe {
  help = "As setnx-expire, but a key with no TTL is taken for a dead holder's and deleted.",
  extends = "setnx-expire",
}

Lock.try = Base.acquire

function Lock:acquire()
  local grant = self:try()
  if grant or redis.call("PTTL", self.key) ~= -1 then return grant end
  redis.call("DEL", self.key)
  return self:try()
end

return Lock
