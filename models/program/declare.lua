-- How a file says what it is: `recipe`, `workload`, `database`, and the files that it loads.
local core = ...

local DESCRIPTIVE = {
  help = "string", follows = "string", leaves_out = "string", deployment = "string",
  extends = "string", properties = "table", clients = "table", starts_by_wall_clock = "boolean",
}
local ONLY_IN = { deployment = "recipe", clients = "recipe", starts_by_wall_clock = "workload" }
local PARAMETER_FIELDS = {
  default = true, derive = "string", help = "string", kind = "string", options = "table",
}
local TAKEN = { key = true, mode = true, lock = true, locks = true }

local function copy(from, into)
  for key, value in pairs(from) do into[key] = value end
  return into
end

local function kind_of(parameter)
  local default = parameter.default
  if parameter.options then return "choice" end
  if type(default) == "boolean" then return "flag" end
  if type(default) == "number" then return default % 1 == 0 and "integer" or "number" end
  if type(default) == "string" and default:find("..", 1, true) then return "range" end
  return "duration"
end

local function add_parameter(parameters, name, given)
  if type(name) ~= "string" or TAKEN[name] then
    core.refuse("a parameter cannot be called '" .. tostring(name) .. "'. Give it another name")
  end
  if type(given) ~= "table" then given = { default = given } end
  for field, value in pairs(given) do
    local wanted = PARAMETER_FIELDS[field]
    if not wanted then
      core.refuse(name .. " has a field '" .. field .. "'. "
        .. "Use default, derive, help, kind or options")
    elseif wanted ~= true and type(value) ~= wanted then
      core.refuse(name .. ": " .. field .. " must be a " .. wanted)
    end
  end
  if given.default ~= nil and given.derive then
    core.refuse(name .. " has both default and derive. Remove one")
  end
  local place = #parameters + 1
  for index, parameter in ipairs(parameters) do
    if parameter.name == name then place = index end
  end
  local parameter = copy(parameters[place] or {}, { name = name })
  if given.default ~= nil or given.derive or given.kind then
    parameter.default, parameter.derive = nil, nil
  end
  copy(given, parameter)
  parameter.kind = parameter.kind or kind_of(parameter)
  parameters[place] = parameter
end

local function declare(role, given)
  if type(given) ~= "table" then core.refuse(role .. " takes a table: " .. role .. " { ... }") end
  for name, wanted in pairs(DESCRIPTIVE) do
    if given[name] ~= nil and type(given[name]) ~= wanted then
      core.refuse(name .. " must be a " .. wanted)
    end
  end
  for name, only in pairs(ONLY_IN) do
    if given[name] and role ~= only then core.refuse(name .. " belongs in a " .. only) end
  end
  local base = given.extends and core.base(role, given.extends) or { about = {}, class = {} }
  local about = copy(base.about, {})
  about.help, about.follows, about.leaves_out = nil, nil, nil
  about.parameters = copy(about.parameters or {}, {})
  for name, value in pairs(given) do
    if DESCRIPTIVE[name] then
      about[name] = value
    else
      add_parameter(about.parameters, name, value)
    end
  end
  local program = { role = role, about = about, class = copy(base.class, {}) }
  program.database = base.database and copy(base.database, {})
  core.declared(program)
  return program.class, base.class
end

local api = {}

function api.recipe(given) return declare("recipe", given) end
function api.workload(given) return declare("workload", given) end

function api.database()
  local program = core.declared()
  if not program or program.role ~= "workload" then
    core.refuse("database() belongs in a workload's file, after workload { ... }")
  end
  program.database = program.database or {}
  return program.database
end

api.script = core.script
api.include = core.include

return api
