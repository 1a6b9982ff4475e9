local Lock, Base = recipe {
  help = "As redis-py, for runs in which no lock is lost: a release must not say that one was.",
  extends = "redis-py",
  properties = { "release-is-truthful" },
}

function Lock:release()
  local released, failure = pcall(Base.release, self)
  check("release-is-truthful", released or not failure.err:find("^NOTOWNED"),
    "release raised LockNotOwnedError for a lock that was held to the end")
end

return Lock
