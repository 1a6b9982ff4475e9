local Lock = recipe {
  help = "SET NX PX; released with GET and then DEL, in two round trips.",
  extends = "set-nx-px",
}

function Lock:release()
  if redis.call("GET", self.key) == self.token then
    redis.call("DEL", self.key)
  end
end

return Lock
