local Lock = recipe {
  help = "An ephemeral sequential node, which waits for its predecessor; its number is the token.",
  extends = "parts/session.lua",
  deployment = "zookeeper",
}

Lock.KEEP_ALIVE, Lock.CLOSE = "ping", "close"

function Lock:take()
  self.session = unique()
  server.call("connect", self.session, self.ttl)
  task.every(self.renew_every, "heartbeat")
  return self:await_turn(server.call("create", self.session, self.key))
end

function Lock:await_turn(own)
  local asked = now()
  local ahead = self:predecessor(own, server.call("children", self.session, self.key))
  if ahead then return self:wait_behind(own, ahead) end
  self.holds = 1
  return { lease = asked + self.ttl, token = own }
end

function Lock:watch(number)
  return server.call("watch", self.session, self.key, number)
end

return Lock
