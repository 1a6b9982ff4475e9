local Lock, Base = recipe { extends = "fair" }

Lock.ACQUIRE = Base.ACQUIRE:gsub("%(not head or head == ARGV%[1%]%)", "true")

return Lock
