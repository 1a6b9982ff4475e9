local Lock = recipe {
  help = "SET NX PX; released with no script, by WATCH, GET and a DEL inside MULTI/EXEC.",
  extends = "set-nx-px",
}

-- A WATCH belongs to its connection, so a request sent again on a new one would be unguarded.
local connection = redis.with { same_server = true, resends = 0 }

function Lock:release()
  connection.call("WATCH", self.key)
  if connection.call("GET", self.key) == self.token then
    connection.pipeline({ "MULTI" }, { "DEL", self.key }, { "EXEC" })
  else
    connection.call("UNWATCH")
  end
end

return Lock
