local Lock = recipe {
  help = "SELECT FOR UPDATE in an open transaction; released by COMMIT.",
  deployment = "sql",
  ttl = { default = "30s", help = "How long a transaction may be idle before the server ends it" },
  wait = { default = "50s", help = "How long the server lets a client wait for the row" },
}

local REPLY_ALLOWANCE = 2000

function Lock:acquire()
  local asked = now()
  local patient = server.with { timeout = self.wait + REPLY_ALLOWANCE }
  patient.call("select_for_update", self.key, self.ttl, self.wait)
  return { lease = asked + self.ttl }
end

function Lock:release()
  server.call("commit")
end

return Lock
