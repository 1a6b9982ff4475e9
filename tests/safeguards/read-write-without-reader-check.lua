local Lock = recipe { extends = "read-write" }

Lock.WRITE = [[return redis.call("SET", KEYS[1], ARGV[1], "NX", "PX", ARGV[2])]]

return Lock
