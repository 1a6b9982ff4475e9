local Lock, Base = recipe {
  help = "A key under a lease, which waits for older keys to go; its revision is the token.",
  extends = "parts/session.lua",
  deployment = "etcd",
}

Lock.KEEP_ALIVE, Lock.CLOSE = "keep_alive", "revoke"

function Lock:take()
  self.session, self.lease = unique(), now() + self.ttl
  server.call("grant", self.session, self.ttl)
  task.every(self.renew_every, "heartbeat")
  return self:await_turn(server.call("put", self.session, self.key))
end

function Lock:await_turn(own)
  local ahead = self:predecessor(own, server.call("range", self.key))
  if ahead then return self:wait_behind(own, ahead) end
  if not server.call("get", self.key, own) then return end
  local grant = { lease = self.lease, token = own }
  self.holds, self.lease = 1, nil
  return grant
end

function Lock:watch(revision)
  return server.call("watch", self.key, revision)
end

function Lock:extended(lease)
  if not self.holds then self.lease = lease end
  return Base.extended(self, lease)
end

return Lock
