local Lock = recipe {
  help = "As etcd, but a waiter does not check that its own key is still there.",
  extends = "etcd",
}

function Lock:await_turn(own)
  local ahead = self:predecessor(own, server.call("range", self.key))
  if ahead then return self:wait_behind(own, ahead) end
  self.holds = 1
  return { token = own }
end

return Lock
