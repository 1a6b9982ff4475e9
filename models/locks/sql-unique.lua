local Lock = recipe {
  help = "INSERT of a row with a unique key; released by DELETE of the caller's own row.",
  deployment = "sql",
  ttl = { kind = "duration", help = "The age at which a row counts as abandoned; never, if unset" },
}

function Lock:acquire()
  local token, lease = unique(), self.ttl and now() + self.ttl
  if server.call("insert", self.key, token, self.ttl or false) then
    self.token = token
    return { lease = lease }
  end
end

function Lock:release()
  server.call("delete", self.key, self.token)
end

return Lock
