-- A SQL database: a table of locks with a unique key, and row locks that end with a transaction.
local Sql = {}

function Sql:init()
  self.rows = {}
  -- Row locks, held and awaited, in the order of arrival. The first for a key is the one held.
  self.locks = {}
end

function Sql:insert(key, owner, ttl)
  if self.rows[key] then return false end
  self.rows[key] = { owner = owner, claim = host.claim(), timer = ttl and host.timer(ttl) or nil }
  return true
end

function Sql:delete(key, owner)
  if not self.rows[key] or self.rows[key].owner ~= owner then return false end
  self.rows[key] = nil
  return true
end

local function holder(self, key)
  for _, lock in ipairs(self.locks) do
    if lock.key == key then return lock end
  end
end

--- A connection that waits for a lock is not idle.
local function restart_idle_timers(self, connection, waits)
  for _, lock in ipairs(self.locks) do
    if lock.connection == connection and not lock.waiting then
      lock.timer = not waits and host.timer(lock.idle_timeout) or nil
    end
  end
end

local function drop(self, is_over)
  for index = #self.locks, 1, -1 do
    if is_over(self.locks[index]) then table.remove(self.locks, index) end
  end
  for _, lock in ipairs(self.locks) do
    if lock.waiting and holder(self, lock.key) == lock then
      lock.waiting = nil
      restart_idle_timers(self, lock.connection)
      host.reply_to(lock.connection, true)
    end
  end
end

local function end_transaction(self, connection)
  drop(self, function(lock) return lock.connection == connection end)
end

function Sql:select_for_update(key, idle_timeout, wait_timeout)
  local connection, held = host.connection(), holder(self, key)
  local waits = held and held.connection ~= connection or nil
  if waits or not held then
    table.insert(self.locks, {
      key = key, connection = connection, claim = host.claim(), idle_timeout = idle_timeout,
      waiting = waits, timer = waits and host.timer(wait_timeout),
    })
  end
  restart_idle_timers(self, connection, waits)
  return waits and host.later or true
end

function Sql:commit()
  end_transaction(self, host.connection())
  return true
end

Sql.on_disconnect = Sql.commit

function Sql:on_timer(timer)
  for key, row in pairs(self.rows) do
    if row.timer == timer then self.rows[key] = nil end
  end
  for _, lock in ipairs(self.locks) do
    if lock.timer == timer then
      if not lock.waiting then return end_transaction(self, lock.connection) end
      host.reply_to(lock.connection, { err = "LOCKWAIT lock wait timeout exceeded" })
      drop(self, function(other) return other == lock end)
      return restart_idle_timers(self, lock.connection)
    end
  end
end

function Sql:holdings()
  local holdings = {}
  for key, row in pairs(self.rows) do
    table.insert(holdings, { key = key, value = row.owner, claim = row.claim, timer = row.timer })
  end
  for _, lock in ipairs(self.locks) do
    if not lock.waiting then
      table.insert(holdings,
        { key = lock.key, value = "row lock", claim = lock.claim, timer = lock.timer })
    end
  end
  return holdings
end

return Sql
