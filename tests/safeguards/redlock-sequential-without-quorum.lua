local Lock = recipe { extends = "redlock-sequential" }

function Lock:poll(...) return self:poll_from(1, 1, ...) end -- one vote for free

return Lock
