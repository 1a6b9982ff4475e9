-- What the parts of the API share.
local core = ...
local common = {}

--- Takes an action (see action.hpp) and returns its answer.
function common.perform(action)
  local answer = core.act(action)
  if type(answer) == "table" and answer.interrupted then
    error { err = "INTERRUPTED the wait was interrupted" }
  end
  return answer
end

function common.report(what, key, value)
  core.act { kind = "report", report = what, key = key, value = value }
end

function common.milliseconds(duration)
  if type(duration) == "string" then
    local range = core.range(duration)
    if range.min ~= range.max then core.refuse("this takes one duration, not a range") end
    return range.min
  end
  if type(duration) ~= "number" then
    core.refuse("a duration is milliseconds or text such as '2s', not " .. type(duration))
  end
  return math.max(math.floor(duration), 0)
end

--- Gives `action` a duration: a number, a time, text, a range, or two numbers.
function common.lasting(action, shortest, longest)
  if type(shortest) == "string" and not longest then shortest = core.range(shortest) end
  if type(shortest) == "table" and longest then core.refuse("a range needs no second duration") end
  if type(shortest) == "table" then shortest, longest = shortest.min, shortest.max end
  if shortest == math.huge then return action end
  action.duration = common.milliseconds(shortest)
  action.spread = longest and common.milliseconds(longest) - action.duration
  return action
end

--- A table whose fields are in the memory with this number, unless `fixed` has them.
function common.memory(number, fixed)
  return setmetatable({}, {
    __metatable = "memory",
    __index = function(_, name)
      local value = fixed[name]
      if value == nil then return core.read(number, name) end
      return value()
    end,
    __newindex = function(_, name, value)
      if fixed[name] then
        core.refuse("self." .. name .. " is a parameter or a method. Use a field with another name")
      end
      core.write(number, name, value)
    end,
    __contents = function()
      core.refuse("this table's fields cannot be listed. Keep a plain table in one of them")
    end,
  })
end

return common
