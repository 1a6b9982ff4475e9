-- What the ZooKeeper and etcd locks share: a session for each hold, kept alive in the background.
-- A recipe that extends this has `take`, `await_turn`, `watch`, KEEP_ALIVE and CLOSE.
local Lock = recipe {
  ttl = { default = "30s", help = "How long the server waits to hear from a session" },
  renew_every = { derive = "ttl / 3", help = "From the end of one heartbeat to the next" },
  properties = { "fencing-order" },
}

function Lock:acquire()
  if not self.holds then return self:take() end
  self.holds = self.holds + 1
  return true
end

function Lock:heartbeat()
  local asked = now()
  if not server.call(self.KEEP_ALIVE, self.session) then
    if self.holds then lost() end
    return false
  end
  return self:extended(asked + self.ttl)
end

function Lock:extended(lease)
  if self.holds then renewed(lease) end
end

function Lock:predecessor(own, numbers)
  for index = #numbers, 1, -1 do
    if numbers[index] < own then return numbers[index] end
  end
end

function Lock:wait_behind(own, ahead)
  -- Looking again after a time stands for a client that sets its watches anew on reconnecting.
  if self:watch(ahead) then receive(self.ttl) end
  return self:await_turn(own)
end

function Lock:release()
  self.holds = self.holds > 1 and self.holds - 1 or nil
  if not self.holds then return self:cleanup() end
end

-- The entry goes with its session, even one whose creation was never acknowledged.
function Lock:cleanup()
  task.stop("heartbeat")
  clear_inbox()
  server.call(self.CLOSE, self.session)
end

return Lock
