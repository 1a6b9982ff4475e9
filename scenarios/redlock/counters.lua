local Lock, Base = recipe {
  help = "As redlock, with the largest of the masters' counters as a fencing token.",
  extends = "redlock",
  properties = { "fencing-order" },
  write_back = { default = false, help = "Whether a majority must store the token before its use" },
}

local RAISE = [[
if tonumber(redis.call("GET", KEYS[1]) or 0) < tonumber(ARGV[1]) then
  redis.call("SET", KEYS[1], ARGV[1])
end
return 1]]

function Lock:acquire()
  local grant = Base.acquire(self)
  if not grant then return end
  local answers, token = 0, 0
  for _, count in ipairs(redis.all.call("INCR", "fence")) do
    if type(count) == "number" then answers, token = answers + 1, math.max(token, count) end
  end
  if answers < redis.quorum() then return end
  if self.write_back and not redis.majority.eval(RAISE, { "fence" }, { token }) then return end
  return { lease = grant.lease, token = token }
end

return Lock
