local Sale = workload {
  help = "A flash sale: reads the stock from a database, works, and writes it back less one.",
  properties = { "no-oversell", "no-lost-update" },
  stock = { default = 1, help = "Units at the start" },
  guard = {
    default = "none", options = { "none", "fence-writes", "fence", "version", "unique" },
    help = "What the database checks before it accepts a write",
  },
  commit = {
    default = "before-release", options = { "before-release", "after-release" },
    help = "When a write shows to other clients",
  },
}

local FENCES = { fence = true, ["fence-writes"] = true }

-- clients.resends is about the lock's driver. A database's does not send a write again.
local sql = db.with { resends = 0 }

function Sale:run()
  local held, token = acquire()
  if not held then return end
  if not FENCES[self.guard] then return self:sell() end
  if not token then
    error("workload.guard needs a fencing token. Use a recipe that gives one, such as fenced")
  end
  return self:sell(token)
end

function Sale:sell(token)
  local stock = token and sql.call("read", token) or sql.call("read")
  work()
  if stock <= 0 then return release() end
  local write = token and { "write", stock - 1, token } or { "write", stock - 1 }
  if not sql.call(unpack(write)) or self.commit == "before-release" then return release() end
  release()
  sql.call("commit_write", stock - 1)
end

local Db = database()

function Db:init()
  self.left, self.sold = self.stock, 0
end

function Db:read(token)
  if self.guard == "fence" then self.fence = math.max(self.fence or token, token) end
  return self.left
end

-- Under `version` and `unique` the stock only falls, so it serves as the row's version, and as the
-- key of the unit that is sold. A write that is not yet committed already counts for both.
local function accepts(self, left, token)
  if FENCES[self.guard] then return token >= (self.fence or token) end
  return self.guard == "none" or left == self.stock - self.sold - 1
end

function Db:write(left, token)
  if not accepts(self, left, token) then return false end
  self.sold, self.fence = self.sold + 1, token
  if self.commit == "before-release" then self.left = left end
  check("no-oversell", self.sold <= self.stock,
    string.format("%d sold from a stock of %d", self.sold, self.stock))
  check("no-lost-update", left == self.stock - self.sold,
    string.format("%d sold, but the stock only fell from %d to %d", self.sold, self.stock, left))
  return true
end

function Db:commit_write(left)
  self.left = left
  return true
end

function Db:holdings()
  return { { key = "stock", value = tostring(self.left) } }
end

return Sale
