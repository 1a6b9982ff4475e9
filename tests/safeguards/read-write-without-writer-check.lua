local Lock, Base = recipe { extends = "read-write" }

Lock.READ = Base.READ:gsub("^[^\n]*", "") -- its first line

return Lock
