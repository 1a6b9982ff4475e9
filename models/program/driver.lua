-- A client's life: rounds, keys, nested holds and attempts. Each method ends in a tail call, which
-- forgets its past, so that runs which differ only in their past become one state.
local core, common = ...
local perform, report, lasting = common.perform, common.report, common.lasting

local DRIVER, WORKLOAD = 0, 1

local function checked_grant(grant)
  if grant == true then return {} end
  if type(grant) ~= "table" then
    core.refuse("acquire must return nil, false, true or { lease = ..., token = ... }, not a "
      .. type(grant) .. '. Compare a reply first, as in `reply == "OK"` or `reply == 1`')
  end
  for name, value in pairs(grant) do
    if (name ~= "lease" and name ~= "token") or type(value) ~= "number" then
      core.refuse("acquire returned '" .. name .. "'. Only lease and token may be, as numbers")
    end
  end
  return grant
end

-- Holds are numbered from 1: each of the first key's nested holds, then the next key's.
local function driver_class(client, objects)
  local Driver = {}
  local last_hold = #client.keys * client.depth

  local function object_of(hold) return objects[WORKLOAD + math.ceil(hold / client.depth)] end
  local function is_outermost(hold) return (hold - 1) % client.depth == 0 end

  function Driver:main() return self:round(client.rounds) end

  function Driver:round(left)
    local workload = objects[WORKLOAD].self
    pcall(workload.run, workload)
    return self:end_round(left)
  end

  function Driver:end_round(left)
    if self.held then self:release() end
    if left > 1 then return self:round(left - 1) end
  end

  function Driver:acquire()
    if self.held then core.refuse("acquire() came before release(). To nest, set clients.depth") end
    self.aborted = nil
    return self:attempt(1, client.attempts)
  end

  function Driver:attempt(hold, left, token)
    local object = object_of(hold)
    report("attempt", object.key)
    local finished, grant = pcall(object.self.acquire, object.self)
    if not (finished and grant) then return self:fail(hold, left, token) end
    grant = checked_grant(grant)
    report(is_outermost(hold) and "granted" or "reentered", object.key, grant)
    self.held = hold
    if hold == 1 then token = grant.token end
    if hold < last_hold then return self:attempt(hold + 1, client.attempts, token) end
    return self:enter(token)
  end

  function Driver:fail(hold, left, token)
    local object = object_of(hold)
    if object.class.cleanup then pcall(object.self.cleanup, object.self) end
    report("failed", object.key)
    if left > 1 then return self:retry(hold, left - 1, token) end
    return self:give_up(hold)
  end

  function Driver:retry(hold, left, token)
    if not pcall(sleep, client.retry_delay) then return self:give_up(hold) end
    return self:attempt(hold, left, token)
  end

  function Driver:give_up(hold)
    report("gave_up", object_of(hold).key)
    if hold > 1 then self:unlock(hold - 1) end
    return false
  end

  function Driver.enter(_, token)
    perform { kind = "report", report = "enter", reads = client.mode == "read" }
    return true, token
  end

  function Driver:work(shortest, longest)
    local action = lasting({ kind = "wait", measured = false }, shortest or client.work, longest)
    if not client.abort_on_lost then
      perform(action)
      return
    end
    action.ends, action.value = "signal", "lost " .. client_id()
    if self.aborted or perform(action) then error { err = "ABORTED the lock was lost" } end
  end

  function Driver:abort()
    self.aborted = true
    signal("lost " .. client_id())
  end

  function Driver:downgrade()
    if self.held ~= last_hold then core.refuse("downgrade() needs the lock: acquire() first") end
    report("downgrade")
    for hold = 1, last_hold, client.depth do
      local object = object_of(hold)
      if not object.class.downgrade then core.refuse("this recipe has no downgrade method") end
      object.self:downgrade()
    end
  end

  function Driver:release()
    local hold = self.held
    if not hold then return end
    report("leave")
    return self:unlock(hold)
  end

  function Driver:unlock(hold)
    local object = object_of(hold)
    self.held, self.aborted = nil, nil
    if is_outermost(hold) then report("releasing", object.key) end
    pcall(object.self.release, object.self)
    if hold > 1 then return self:unlock(hold - 1) end
    report("released")
  end

  -- A periodic task starts afresh, so that every turn is the same state as the first.
  function Driver.background(_, job)
    local target = objects[job.object].self
    local finished, result = pcall(target[job.method], target, unpack(job.arguments, 1, job.count))
    if job.period and not (finished and result == false) then
      perform(lasting({ kind = "repeat_task", task = job.task, value = job }, job.period))
    end
  end

  return Driver
end

local function getter(value)
  if type(value) ~= "table" or getmetatable(value) then return function() return value end end
  return function()
    local copy = {}
    for key, item in pairs(value) do copy[key] = item end
    return copy
  end
end

local function new_object(number, client, class, constants)
  local fixed, object = {}, { number = number, client = client, class = class }
  local function method(name)
    return function(target, ...)
      if not rawequal(target, object.self) then
        core.refuse("call a method with a colon, as in self:" .. name .. "()")
      end
      return core.invoke(number, name, ...)
    end
  end
  for name, member in pairs(class) do
    fixed[name] = getter(type(member) == "function" and method(name) or member)
  end
  for name, boxed in pairs(constants) do fixed[name] = getter(boxed[1]) end
  object.self = common.memory(number, fixed)
  return object
end

--- The objects of one group's clients, by number. `settings` holds each value in a list, so that
--- a parameter with no value is there too.
return function(client, recipe, recipe_settings, workload, workload_settings)
  local objects, locks = {}, {}
  recipe_settings.mode, workload_settings.mode = { client.mode }, { client.mode }
  for index, key in ipairs(client.keys) do
    recipe_settings.key = { key }
    local object = new_object(WORKLOAD + index, client, recipe.class, recipe_settings)
    object.key = index - 1
    objects[object.number], locks[index] = object, object.self
  end
  workload_settings.key = { client.keys[1] }
  workload_settings.lock, workload_settings.locks = { locks[1] }, { locks }
  objects[WORKLOAD] = new_object(WORKLOAD, client, workload.class, workload_settings)
  objects[DRIVER] = new_object(DRIVER, client, driver_class(client, objects), {})
  client.driver = objects[DRIVER].self
  return objects
end
