#!/usr/bin/env bash
# Recipes that rely on what nothing promises, and recipes that poll for long.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# recipe NAME BASE MORE_JSON: the body of `acquire` is on standard input, from line 3 on.
recipe() {
  printf 'local Lock, Base = recipe { extends = "%s" }\nfunction Lock:acquire()\n%s\nend\n' \
    "$2" "$(cat)" >"$1.lua"
  echo "{\"lock\": {\"recipe\": \"$1.lua\"}, \"properties\": [\"mutual-exclusion\"], $3}" >"$1.json"
}
short_work='"clients": {"work": "0..1s"}'

recipe prefix set-nx-px "$short_work" <<'END'
  if (redis.call("GET", self.key) or ""):sub(1, 36) == process_id() then return true end
  return redis.call("SET", self.key, process_id(), "NX", "PX", self.ttl) == "OK"
END
# Only a client that meets its own token needs to know how long that is.
jq '.clients.rounds = 2' prefix.json >again.json
for command in check simulate; do
  exits 2 locksim "$command" again.json
  shows err "prefix.lua:3: cutting this string here depends on the length"
done

exits 0 locksim check prefix.json

recipe late redlock "$short_work"', "deployment": {"nodes": 3}' <<'END'
  self.token = unique()
  local replies = redis.all.call("SET", self.key, self.token, "NX", "PX", self.ttl)
  for _ = 1, 40 do sleep(1) end
  return replies[1] == "OK"
END
exits 1 locksim check late.json

for place in 1 2 3; do
  recipe reply redlock "$short_work"', "deployment": {"nodes": 3}' <<END
  self.token = unique()
  return redis.all.call("SET", self.key, self.token, "NX", "PX", self.ttl)[$place] == "OK"
END
  for command in check simulate; do
    exits 1 locksim "$command" reply.json -o result.json
    exits 0 locksim replay result.json
  done
done

recipe oldest none "$short_work" <<'END'
  local token = unique()
  redis.call("SADD", self.key, token)
  return redis.call("SMEMBERS", self.key)[1] == token
END
exits 1 locksim check oldest.json -o result.json
exits 0 locksim replay result.json

# With a pause, the search looks at this code before it runs it, and caches its questions.
for faults in '{}' '{"pause": {"up_to": "1s"}}'; do
  recipe clocks set-nx-px "$short_work, \"faults\": $faults" <<'END'
  local mine = now()
  ledger.behind = tonumber(redis.call("GETSET", "at", mine) or mine) > mine
END
  exits 2 locksim check clocks.json
  shows err "clocks.lua:4: readings of now() from two processes"
done

recipe poll set-nx-px '"clients": {"work": "40s"}' <<'END'
  for _ = 1, 10000 do
    local grant = Base.acquire(self)
    if grant then return grant end
    sleep(10)
  end
END
exits 1 locksim simulate poll.json -o result.json
exits 0 locksim replay result.json
