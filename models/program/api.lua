-- Everything that a method can do, apart from requests.
local core, common = ...
local perform, report, lasting = common.perform, common.report, common.lasting

local SHARED, LEDGER = -1, -2
local MOST_OPTIONS = 64

local api = { shared = common.memory(SHARED, {}), ledger = common.memory(LEDGER, {}) }

function api.now() return perform { kind = "read_clock" } end
function api.wall_clock() return perform { kind = "read_clock", wall = true } end
function api.sleep(shortest, longest) perform(lasting({ kind = "wait" }, shortest, longest)) end

function api.unique() return core.unique() end

function api.choose(options)
  if type(options) ~= "number" or options % 1 ~= 0 or options < 1 or options > MOST_OPTIONS then
    core.refuse("choose takes a whole number from 1 to " .. MOST_OPTIONS)
  end
  return math.random(options)
end

local function lasting_token(memory)
  memory["own id"] = memory["own id"] or core.unique()
  return memory["own id"]
end

function api.client_id() return lasting_token(core.current().client.driver) end
function api.process_id() return lasting_token(api.shared) end

local function wait_for(action, limit)
  action.kind = "wait"
  return perform(limit and lasting(action, limit) or action)
end

local function signal_name(name)
  if type(name) ~= "string" then core.refuse("a signal's name must be a string") end
  return name
end

function api.signal(name) perform { kind = "signal", value = signal_name(name) } end

function api.wait(name, limit)
  return wait_for({ ends = "signal", value = signal_name(name) }, limit)
end

function api.receive(limit) return wait_for({ ends = "message" }, limit) or nil end
function api.clear_inbox() perform { kind = "clear_inbox" } end

local function task_number(method)
  local object = core.current()
  if type(method) ~= "string" or type(object.class[method]) ~= "function" then
    core.refuse("a task takes the name of one of this file's methods, as in task.start('renew')")
  end
  return core.task_number(object.number, method)
end

local function start(delay, period, method, ...)
  local number = task_number(method)
  local job = {
    task = number, object = core.current().number, method = method, period = period,
    count = select("#", ...), arguments = { ... },
  }
  perform(lasting({ kind = "start_task", task = number, value = job }, delay))
end

local task = {}
function task.start(method, ...) start(0, nil, method, ...) end
function task.after(delay, method, ...) start(delay, nil, method, ...) end
function task.every(period, method, ...) start(period, period, method, ...) end
function task.stop(method) perform { kind = "stop_task", task = task_number(method) } end
function task.running(method) return perform { kind = "has_task", task = task_number(method) } end

function task.join(method, limit)
  return wait_for({ ends = "task_ends", task = task_number(method) }, limit)
end

api.task = core.freeze(task)

local function own_key(name)
  return core.current().key or core.refuse(name .. "() belongs in a recipe")
end

function api.queueing() report("queueing", own_key("queueing")) end

function api.renewed(lease)
  if type(lease) ~= "number" then core.refuse("renewed takes the time at which the lease ends") end
  report("renewed", own_key("renewed"), { lease = lease })
end

function api.lost()
  report("lost", own_key("lost"))
  local client = core.current().client
  if client.abort_on_lost then client.driver:abort() end
end

function api.note(text) report("note", nil, tostring(text)) end

function api.check(property, condition, sentence)
  if type(property) ~= "string" or type(sentence) ~= "string" then
    core.refuse("check takes a property's name, a condition and a sentence")
  end
  core.check(property, condition, sentence)
  return condition
end

function api.assert(condition, ...)
  local running = rawget(core, "check") -- At the top level of a file there is no run to test.
  if not condition then
    local text = tostring(... or "assertion failed")
    if not running then core.refuse(text) end
    core.check("assertions", false, core.where() .. ": " .. text)
  elseif running then
    core.check("assertions", true)
  end
  return condition, ...
end

for _, name in ipairs { "acquire", "work", "downgrade", "release" } do
  api[name] = function(...)
    local object = core.current()
    if object.key then
      core.refuse(name .. "() belongs in a workload. Is self:" .. name .. "() meant?")
    end
    local driver = object.client.driver
    return driver[name](driver, ...)
  end
end

local host = { later = core.freeze {} }
for _, name in ipairs { "now", "timer", "connection", "claim", "reply_to", "push" } do
  host[name] = function(...) return core[name](...) end
end
api.host = core.freeze(host)

return api
