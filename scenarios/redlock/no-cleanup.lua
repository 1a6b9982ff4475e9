local Lock = recipe {
  help = "As redlock, but a failed attempt leaves its keys to expire.",
  extends = "redlock",
}

function Lock:cleanup() end

return Lock
