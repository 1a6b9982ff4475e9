local Lock = recipe {
  help = "As redlock, but returns once a majority has decided, with requests still on their way.",
  extends = "redlock",
}

function Lock:poll(...) return redis.early_majority.call(...) end

return Lock
