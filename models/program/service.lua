-- Turns a table of methods into a server. `self` is its data, and a request calls a method.
local core = ...

local HOOKS = { init = true, on_timer = true, on_disconnect = true, holdings = true }

local function plain_holdings(data)
  local holdings = {}
  for name, value in pairs(data) do
    if type(value) ~= "table" then
      holdings[#holdings + 1] = { key = tostring(name), value = tostring(value) }
    end
  end
  return holdings
end

--- Returns a function from the data and an event to the outcome, the new data and the first data.
return function(class, settings)
  local scope = {
    __index = function(_, name)
      if settings[name] then return settings[name][1] end
      return class[name]
    end,
  }

  local function first_data()
    local data = setmetatable({}, scope)
    if class.init then data:init() end
    return setmetatable(data, nil)
  end

  local function serve(data, request)
    local name = request[1]
    if HOOKS[name] or type(class[name]) ~= "function" then
      core.refuse("the server has no procedure called '" .. tostring(name) .. "'")
    end
    return class[name](data, unpack(request, 2))
  end

  return function(data, event, argument)
    data = setmetatable(data or first_data(), scope)
    local reply
    if event == "serve" then
      reply = serve(data, argument)
    elseif class[event] then
      reply = class[event](data, argument)
    elseif event == "holdings" then
      reply = plain_holdings(data)
    elseif event == "on_timer" then
      core.refuse("a timer fired, but the server has no on_timer method")
    end
    local outcome = rawequal(reply, host.later) and { later = true } or { reply = reply }
    return outcome, setmetatable(data, nil), first_data()
  end
end
