local Lock = recipe {
  help = "As redlock, but asks one master after another, with a short timeout for each.",
  extends = "redlock",
  node_timeout = { default = "200ms", help = "For each master; keep it above a round trip" },
}

function Lock:poll(...)
  return self:poll_from(1, 0, ...)
end

function Lock:poll_from(node, votes, ...)
  if node > redis.nodes() then return votes >= redis.quorum() end
  local reply = redis.node(node).with { timeout = self.node_timeout }.pcall(...)
  return self:poll_from(node + 1, reply == "OK" and votes + 1 or votes, ...)
end

return Lock
