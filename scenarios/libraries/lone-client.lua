local Job = workload {
  help = "For a client with no rival, which should therefore get the lock.",
  properties = { "lone-client-acquires" },
}

function Job:run()
  if check("lone-client-acquires", acquire(), "a client with no rival was refused the lock") then
    work()
  end
end

return Job
