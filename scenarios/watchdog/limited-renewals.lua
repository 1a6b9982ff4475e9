local Lock, Base = recipe {
  help = "As watchdog, with a limit on the renewals of one hold.",
  extends = "watchdog",
  renewals = { default = 3, help = "How often one hold may be renewed" },
}

function Lock:acquire()
  self.left = self.renewals
  return Base.acquire(self)
end

function Lock:renew()
  if self.left == 0 then return false end
  self.left = self.left - 1
  return Base.renew(self)
end

return Lock
