local Lock = recipe {
  help = "SET NX PX; released with DEL, whoever holds the key by then.",
  extends = "set-nx-px",
}

function Lock:release()
  redis.call("DEL", self.key)
end

return Lock
