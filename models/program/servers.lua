-- Requests: `redis`, `server` (a lock server that is not Redis) and `db`.
local core, common = ...
local perform, milliseconds = common.perform, common.milliseconds

local function is_flag(value) return type(value) == "boolean" end

local OPTIONS = {
  same_server = { is_flag, "true or false" },
  wait = { is_flag, "true or false" },
  resends = { function(value) return type(value) == "number" and value % 1 == 0 end, "whole" },
  timeout = {
    function(value) return type(value) ~= "number" or value >= 0 end, "zero or more",
  },
}

local function check_option(name, value)
  if not OPTIONS[name] then
    core.refuse("'" .. name .. "' is no option. Use timeout, resends, same_server or wait")
  end
  local accepts, wanted = unpack(OPTIONS[name])
  if not accepts(value) then core.refuse(name .. " must be " .. wanted) end
end

local function request(...)
  local words = { ... }
  if select("#", ...) == 0 then core.refuse("a call needs a command") end
  for index = 1, select("#", ...) do
    if words[index] == nil then
      core.refuse("argument " .. index .. " of this call is nil. Was it set before it was used?")
    end
  end
  return words
end

local function is_list(value)
  if type(value) ~= "table" then return false end
  for key in pairs(value) do
    if type(key) ~= "number" or key < 1 then return false end
  end
  return true
end

local function is_error(reply) return type(reply) == "table" and reply.err ~= nil end

local function without_status(reply)
  if type(reply) ~= "table" then return reply end
  if reply.ok then return reply.ok end
  for index, item in ipairs(reply) do reply[index] = without_status(item) end
  return reply
end

local function send(route, gather, requests)
  local reply = perform {
    kind = "call", speaks = route.speaks, target = route.target, node = route.node,
    requests = requests, gather = route.wait == false and "no_wait" or gather,
    timeout = route.timeout, resends = route.resends, same_server = route.same_server,
  }
  if route.speaks ~= "redis" then return reply end
  if gather == "unordered" and reply then reply = core.shuffle(reply) end
  return without_status(reply)
end

local function changed(route, changes)
  local result = {}
  for _, fields in ipairs { route, changes } do
    for name, value in next, fields do result[name] = value end
  end
  return result
end

local function endpoint(route)
  local to = {}

  function to.pcall(...) return send(route, route.gather, { request(...) }) end

  function to.call(...)
    local reply = to.pcall(...)
    if is_error(reply) then error(reply) end
    if route.gather == "unordered" and reply then
      for _, item in ipairs(reply) do
        if is_error(item) and not core.is_failure(item) then error(item) end
      end
    end
    return reply
  end

  function to.eval(source, keys, arguments, extra)
    if not is_list(keys) or not is_list(arguments or {}) or extra ~= nil then
      core.refuse("eval takes a script and two lists: eval(script, { key }, { token })")
    end
    local key_count, count = table.maxn(keys), table.maxn(arguments or {})
    local words = { "EVAL", source, key_count }
    for index = 1, key_count do words[3 + index] = keys[index] end
    for index = 1, count do words[3 + key_count + index] = arguments[index] end
    return to.call(unpack(words, 1, 3 + key_count + count))
  end

  function to.pipeline(...)
    if route.gather ~= "one" then core.refuse("a pipeline goes to one node. Use redis.node(n)") end
    local requests = request(...)
    for index, words in ipairs(requests) do
      if not is_list(words) then core.refuse("each command of a pipeline must be a list") end
      requests[index] = request(unpack(words, 1, table.maxn(words)))
    end
    local replies = send(route, "in_order", requests)
    if is_error(replies) then error(replies) end
    for _, reply in ipairs(replies or {}) do
      if is_error(reply) then error(reply) end
    end
    return replies
  end

  function to.with(options)
    for name, value in pairs(options) do check_option(name, value) end
    local adjusted = changed(route, options)
    adjusted.timeout = adjusted.timeout and milliseconds(adjusted.timeout)
    return core.freeze(endpoint(adjusted))
  end

  return to
end

local function every_node(gather)
  return core.freeze(endpoint { speaks = "redis", target = "all_nodes", gather = gather })
end

local redis = endpoint { speaks = "redis", target = "lock_server", gather = "one" }
redis.all = every_node("unordered")
redis.majority = every_node("majority")
redis.early_majority = every_node("early_majority")
redis.everywhere = every_node("discard")

function redis.nodes() return core.current().client.nodes end
function redis.quorum() return math.floor(redis.nodes() / 2) + 1 end

function redis.node(number)
  if type(number) ~= "number" or number % 1 ~= 0 or number < 1 or number > redis.nodes() then
    core.refuse("there is no node " .. tostring(number) .. ". Count from 1 to redis.nodes()")
  end
  return core.freeze(
    endpoint { speaks = "redis", target = "one_node", node = number - 1, gather = "one" })
end

local function one_channel(channel, other)
  if other ~= nil then core.refuse("this takes one channel. Call it once for each") end
  return channel
end

function redis.subscribe(...) redis.call("SUBSCRIBE", one_channel(...)) end

function redis.unsubscribe(...)
  redis.call("UNSUBSCRIBE", one_channel(...))
  perform { kind = "clear_inbox" }
end

return {
  redis = core.freeze(redis),
  server = core.freeze(endpoint { speaks = "service", target = "lock_server", gather = "one" }),
  db = core.freeze(endpoint { speaks = "service", target = "database", gather = "one" }),
}
