-- What ZooKeeper and etcd share: sessions that time out, and numbered entries that end with them.
local Store = {}

local function find(list, matches)
  for index, item in ipairs(list) do
    if matches(item) then return item, index end
  end
end

function Store:init()
  self.sessions, self.entries, self.counter = {}, {}, 0
end

function Store:session(id)
  return find(self.sessions, function(session) return session.id == id end)
end

function Store:entry(key, number)
  return find(self.entries, function(entry) return entry.key == key and entry.number == number end)
end

function Store:open(id, timeout)
  if not Store.session(self, id) then
    table.insert(self.sessions, { id = id, timeout = timeout })
  end
  return Store.touch(self, id)
end

function Store:touch(id)
  local session = Store.session(self, id)
  if session then session.timer = host.timer(session.timeout) end
  return session ~= nil
end

--- A session has one entry for a key at most, so a request that is sent again does no harm.
function Store:add(id, key)
  for _, entry in ipairs(self.entries) do
    if entry.session == id and entry.key == key then return entry.number end
  end
  self.counter = self.counter + 1
  table.insert(self.entries,
    { key = key, number = self.counter, session = id, claim = host.claim(), watchers = {} })
  return self.counter
end

function Store:numbers(key)
  local numbers = {}
  for _, entry in ipairs(self.entries) do
    if entry.key == key then table.insert(numbers, entry.number) end
  end
  return numbers
end

function Store:watch(key, number)
  local entry = Store.entry(self, key, number)
  if not entry then return false end
  local connection = host.connection()
  if not find(entry.watchers, function(watcher) return watcher == connection end) then
    table.insert(entry.watchers, connection)
  end
  return true
end

function Store:remove(key, number)
  local entry, index = Store.entry(self, key, number)
  if not entry then return false end
  table.remove(self.entries, index)
  for _, watcher in ipairs(entry.watchers) do host.push(watcher, { "deleted", key, number }) end
  return true
end

function Store:close(id)
  local session, index = Store.session(self, id)
  if not session then return false end
  table.remove(self.sessions, index)
  for place = #self.entries, 1, -1 do
    local entry = self.entries[place]
    if entry.session == id then Store.remove(self, entry.key, entry.number) end
  end
  return true
end

function Store:on_timer(timer)
  Store.close(self, find(self.sessions, function(session) return session.timer == timer end).id)
end

function Store:on_disconnect()
  local connection = host.connection()
  for _, entry in ipairs(self.entries) do
    local _, index = find(entry.watchers, function(watcher) return watcher == connection end)
    if index then table.remove(entry.watchers, index) end
  end
end

--- The oldest entry of each key is its holder.
function Store:holdings()
  local holdings = {}
  for _, entry in ipairs(self.entries) do
    if Store.numbers(self, entry.key)[1] == entry.number then
      table.insert(holdings, {
        key = entry.key, value = entry.session .. " #" .. entry.number, claim = entry.claim,
        timer = Store.session(self, entry.session).timer,
      })
    end
  end
  return holdings
end

--- Adds to a server's own procedures the hooks that keep the store.
function Store.serving(procedures)
  for _, hook in ipairs { "init", "on_timer", "on_disconnect", "holdings" } do
    procedures[hook] = Store[hook]
  end
  return procedures
end

return Store
