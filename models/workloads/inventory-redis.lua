local Sale = workload {
  help = "The flash sale with its stock in Redis: GET, work, and SET under WATCH/MULTI/EXEC.",
  properties = { "no-oversell", "no-lost-update" },
  stock = { default = 1, help = "Units at the start" },
  watch = { default = true, help = "Whether WATCH guards the write" },
}

function Sale:run()
  if not acquire() then return end
  if self.watch then redis.call("WATCH", "stock") end
  local stock = tonumber(redis.call("GET", "stock") or self.stock)
  work()
  if stock > 0 then
    local replies = redis.pipeline({ "MULTI" }, { "SET", "stock", stock - 1 }, { "EXEC" })
    if replies[3] then self:count_sale(stock) end
  elseif self.watch then
    redis.call("UNWATCH")
  end
  return release()
end

function Sale:count_sale(stock)
  local sold, unit = (ledger.sold or 0) + 1, "unit " .. stock
  local sold_before = ledger[unit]
  ledger.sold, ledger[unit] = sold, true
  check("no-oversell", sold <= self.stock,
    string.format("%d sold from a stock of %d", sold, self.stock))
  check("no-lost-update", not sold_before,
    string.format("2 sales each took the stock from %d to %d", stock, stock - 1))
end

return Sale
