-- A limit on waiting. An unlimited one is false, and reads no clock: that keeps the search small.
local budget = {}

function budget.deadline(limit) return limit and now() + limit or false end

--- The shorter of `delay` and the time to `deadline`, or nil once that has come.
function budget.cap(deadline, delay)
  if not deadline then return delay end
  local left = deadline - now()
  if left <= 0 then return nil end
  return delay == math.huge and left or math.min(delay, left)
end

return budget
