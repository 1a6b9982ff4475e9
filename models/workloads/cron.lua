local Job = workload {
  help = "A job that every client starts at the same reading of its own wall clock.",
  properties = { "runs-once" },
  starts_by_wall_clock = true,
}

function Job:run()
  if not acquire() then return end
  return self:run_job()
end

function Job:run_job()
  local ran_before = ledger.ran
  ledger.ran = true
  check("runs-once", not ran_before, "the job ran twice for one tick of its schedule")
  work()
  return release()
end

return Job
