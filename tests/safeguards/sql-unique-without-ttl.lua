local Lock = recipe { extends = "sql-unique" }

function Lock:acquire()
  self.token = unique()
  return server.call("insert", self.key, self.token, false)
end

return Lock
