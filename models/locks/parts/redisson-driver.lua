-- How Redisson sends a lock's script: its retries, and the WAIT that follows it.
local Driver = recipe {
  clients = { timeout = "3s" },
  retries = { default = 4, help = "How often a request that failed is sent again" },
  retry_delay = { default = "500ms..2s", help = "The wait before each of those" },
  resend = {
    default = "with-wait", options = { "with-wait", "always", "never" },
    help = "When a lock or unlock that timed out is sent again; always, before September 2024",
  },
  acks = {
    default = "one", options = { "one", "all", "none" },
    help = "Connected replicas that must answer WAIT; none is the single-server configuration",
  },
  wait_timeout = { default = "1s", help = "slavesSyncTimeout: how long WAIT waits" },
}

function Driver:replicas()
  if self.acks == "none" then return 0 end
  if not shared.replicas then
    shared.replicas = tonumber(redis.call("INFO", "replication"):match("connected_slaves:(%d+)"))
  end
  return shared.replicas
end

function Driver:send_once(command)
  local replicas = self:replicas()
  if replicas == 0 then return redis.call(unpack(command)) end
  local replies = redis.pipeline(command, { "WAIT", replicas, self.wait_timeout })
  if replies[2] ~= replicas then shared.replicas = nil end
  if replies[2] < (self.acks == "all" and replicas or 1) then
    error { err = "UNSYNCED too few replicas acknowledged" }
  end
  return replies[1] or nil
end

--- `purpose` is "lock", "unlock" or "renew".
function Driver:may_repeat(purpose, failure)
  if failure.err:find("^INTERRUPTED") then return false end
  if failure.err:find("^UNSYNCED") then return purpose ~= "lock" end
  if purpose == "renew" or not failure.err:find("^TIMEOUT") then return true end
  if self.resend ~= "with-wait" then return self.resend == "always" end
  return self.acks ~= "none" and shared.replicas ~= 0
end

function Driver:send(purpose, command, retries)
  local answered, reply = pcall(self.send_once, self, command)
  if answered then return reply end
  if retries == 0 or not self:may_repeat(purpose, reply) then error(reply) end
  return self:send_later(purpose, command, retries - 1)
end

function Driver:send_later(purpose, command, retries)
  sleep(self.retry_delay)
  return self:send(purpose, command, retries)
end

return Driver
