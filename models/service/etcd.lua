-- etcd: keys under a prefix, each with a lease and the revision that created it.
-- Only a keep-alive extends a lease.
local core = ...
local Store = core.library("service/sessions.lua")

return Store.serving {
  grant = Store.open,
  keep_alive = Store.touch,
  revoke = Store.close,
  range = Store.numbers,
  watch = Store.watch,
  delete = Store.remove,
  get = function(self, prefix, revision) return Store.entry(self, prefix, revision) ~= nil end,
  put = function(self, lease, prefix)
    if not Store.session(self, lease) then return { err = "LEASENOTFOUND the lease is over" } end
    return Store.add(self, lease, prefix)
  end,
}
