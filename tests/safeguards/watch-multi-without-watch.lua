local Lock = recipe { extends = "watch-multi" }

function Lock:release()
  if redis.call("GET", self.key) == self.token then
    redis.pipeline({ "MULTI" }, { "DEL", self.key }, { "EXEC" })
  end
end

return Lock
