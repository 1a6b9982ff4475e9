local Lock = recipe { extends = "watch-multi" }

function Lock:release()
  redis.pipeline({ "MULTI" }, { "DEL", self.key }, { "EXEC" })
end

return Lock
