local Job = workload { help = "Takes the lock, works and releases." }

function Job:run()
  if acquire() then
    work()
    return release()
  end
end

return Job
