-- Requests: `redis`, `server` (a lock server that is not Redis) and `db`.
local core, common = ...
local perform, milliseconds = common.perform, common.milliseconds

local OPTIONS = { timeout = true, resends = true, same_server = true, wait = true }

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
  if route.speaks == "redis" then return without_status(reply) end
  return reply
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

  function to.eval(source, keys, arguments)
    if type(keys) ~= "table" or type(arguments or keys) ~= "table" then
      core.refuse("eval takes a script and two lists: eval(script, { key }, { token })")
    end
    local words = { "EVAL", source, #keys }
    for index = 1, #keys do words[3 + index] = keys[index] end
    local count = arguments and table.maxn(arguments) or 0
    for index = 1, count do words[3 + #keys + index] = arguments[index] end
    return to.call(unpack(words, 1, 3 + #keys + count))
  end

  function to.pipeline(...)
    if route.gather ~= "one" then core.refuse("a pipeline goes to one node. Use redis.node(n)") end
    local requests = request(...)
    for index, words in ipairs(requests) do
      if type(words) ~= "table" then core.refuse("each command of a pipeline must be a list") end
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
    for name in pairs(options) do
      if not OPTIONS[name] then
        core.refuse("'" .. name .. "' is no option. Use timeout, resends, same_server or wait")
      end
    end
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

function redis.subscribe(channel) redis.call("SUBSCRIBE", channel) end

function redis.unsubscribe(channel)
  redis.call("UNSUBSCRIBE", channel)
  perform { kind = "clear_inbox" }
end

return {
  redis = core.freeze(redis),
  server = core.freeze(endpoint { speaks = "service", target = "lock_server", gather = "one" }),
  db = core.freeze(endpoint { speaks = "service", target = "database", gather = "one" }),
}
