local Job = workload {
  help = "Writes under the lock, and then reads its own write back as a reader.",
  properties = { "reads-own-write" },
  downgrade = { default = false, help = "Whether it becomes a reader, or just releases" },
}

function Job:run()
  if not acquire() then return end
  local written = unique()
  redis.call("SET", "report", written)
  if self.downgrade then downgrade() else release() end
  work()
  check("reads-own-write", redis.call("GET", "report") == written, "another writer got in between")
end

return Job
