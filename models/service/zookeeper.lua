-- ZooKeeper: ephemeral sequential nodes. Every request of a session shows that it is alive.
local core = ...
local Store = core.library("service/sessions.lua")

local function in_session(procedure)
  return function(self, session, ...)
    if not Store.touch(self, session) then return { err = "SESSIONEXPIRED the session is over" } end
    return procedure(self, session, ...)
  end
end

return Store.serving {
  connect = Store.open,
  ping = Store.touch,
  close = Store.close,
  create = in_session(Store.add),
  children = in_session(function(self, _, path) return Store.numbers(self, path) end),
  watch = in_session(function(self, _, path, number) return Store.watch(self, path, number) end),
  delete = in_session(function(self, _, path, number) return Store.remove(self, path, number) end),
}
