local Lock, Base = recipe {
  help = "As zookeeper, but a failed attempt leaves its node and its session alone.",
  extends = "zookeeper",
}

function Lock:cleanup() end

Lock.release = Base.cleanup

return Lock
