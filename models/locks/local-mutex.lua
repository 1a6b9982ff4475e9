local Lock = recipe {
  help = "A re-entrant mutex in the process's own memory, like Java's synchronized.",
}

function Lock:acquire()
  if not self.holds and shared[self.key] then
    wait(self.key)
    return self:acquire()
  end
  shared[self.key], self.holds = true, (self.holds or 0) + 1
  return true
end

function Lock:release()
  self.holds = self.holds > 1 and self.holds - 1 or nil
  if self.holds then return end
  shared[self.key] = nil
  signal(self.key)
end

return Lock
