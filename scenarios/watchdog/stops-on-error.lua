local Lock, Base = recipe {
  help = "As watchdog, but one failed renewal ends the task.",
  extends = "watchdog",
}

function Lock:renew()
  local answered, again = pcall(Base.renew, self)
  return answered and again
end

return Lock
