local Lock = recipe {
  help = "As watchdog, but it renews the key without asking who owns it.",
  extends = "watchdog",
}

Lock.RENEW = [[return redis.call("PEXPIRE", KEYS[1], ARGV[2])]]

return Lock
