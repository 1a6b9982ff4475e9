local Lock = recipe { help = "No lock at all: every attempt succeeds." }

function Lock:acquire() return true end
function Lock:release() end

return Lock
