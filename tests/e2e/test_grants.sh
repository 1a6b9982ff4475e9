#!/usr/bin/env bash
# owner-release sees a grant however it is stored and removed, and takes nothing else for one.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

echo '{"lock": {"recipe": "grants.lua"}, "clients": {"work": "0..20s"},
  "properties": ["owner-release"]}' >grants.json

# verdict STATUS DESIGN SETTING...
verdict() {
  local check=(locksim check grants.json --set "lock.design=$2")
  for setting in "${@:3}"; do check+=(--set "$setting"); done
  exits "$1" "${check[@]}"
}

# A row has a design that holds, further settings, and the releases that each break it.
while IFS='|' read -r -a row; do
  read -r -a design <<<"${row[0]}"
  verdict 0 "${design[@]}"
  for flaw in "${row[@]:1}"; do verdict 1 "${design[@]}" "lock.flaw=${flaw# }"; done
done <<'END'
string | run("GETDEL", key)| run("SET", key, "free")| run("APPEND", key, "!")| run("PERSIST", key)
string clients.mode=read | run("DEL", key)| run("PEXPIRE", key, ttl)
string deployment.kind=sentinel | run("DEL", key)
string clients.keys=["a","b"] | run("DEL", key)
constant deployment.kind=independent deployment.nodes=3 | run("DEL", key)
constant | run("UNLINK", key)| run("SET", key, 1, "XX", "PX", ttl)| run("DECR", key)
hash | run("HDEL", key, "owner")| run("HSET", key, "owner", "")| run("FLUSHALL")
set | for _, one in ipairs(run("SMEMBERS", key)) do run("SREM", key, one) end
zset | run("ZPOPMAX", key)| run("ZREMRANGEBYSCORE", key, 0, 1)| run("ZREMRANGEBYRANK", key, 0, 0)
list | run("RPOP", key)| run("LTRIM", key, 1, 0)| BLPOP
fenced | run("DEL", key)
rewritten_fence | run("DEL", key)
audited | run("DEL", key)
marked | run("DEL", key)
test_and_set
deadlines | run("ZPOPMIN", key)| run("ZREMRANGEBYSCORE", key, 0, clock() + ttl)
stamps | run("ZPOPMIN", key)
readers clients.mode=read | run("DEL", key)| run("SREM", key, me) run("PEXPIRE", key, 1)
readers clients.mode=read faults.clock-drift.rate=1% | run("SREM", key, me) run("PEXPIRE", key, 1)
reader_count clients.mode=read | run("DECRBY", key, 2)| run("SET", key, 0)
reader_flag clients.mode=read | run("DEL", key)
queue clients.count=3 | run("DEL", key)
intent clients.count=3 | run("DEL", key)
hand_over | run("DEL", key)
END

# These give back a share that has expired, unless the work is short.
for design in counter field_counter; do
  verdict 0 "$design" clients.work=0..5s
  verdict 1 "$design"
done

# Built-in locks whose waiters and readers touch each other's entries.
exits 0 locksim check "$repository/scenarios/libraries/redisson-fair-drift-fixed.json" \
  --property owner-release
exits 0 locksim check grants.json --set lock.recipe=redisson-read-write --set clients.mode=read \
  --set clients.work=0..1s --set network.latency=1ms --set faults.eviction.max=1

# Only the renewed grant is there when the first holder's late release comes.
cat >renewed.json <<'END'
{"lock": {"recipe": "grants.lua", "design": "string", "flaw": "if run('GET', key) == 'renewed' then run('DEL', key) end"},
 "clients": {"work": "0..20s"}, "network": {"latency": "1ms"}, "properties": ["owner-release"]}
END
exits 0 locksim check renewed.json
for renewal in 'run("SET", key, "renewed", "XX", "KEEPTTL")' \
  'run("DEL", key); run("SET", key, "renewed", "NX", "PX", 8000)'; do
  exits 0 locksim check renewed.json --set "lock.renewal=$renewal" --set lock.flaw=return
  exits 1 locksim check renewed.json --set "lock.renewal=$renewal"
done

# The second client takes a permit, and stores nothing.
for design in permit permits; do
  verdict 3 "$design"
  shows out "without storing anything"
done

# The grant is removed only while its reply is on its way.
cat >eager.lua <<'END'
local Lock = recipe { extends = "set-nx-px" }
function Lock:acquire()
  if self.mode == "read" then
    redis.eval([[if redis.call("PTTL", KEYS[1]) == 30000 then redis.call("DEL", KEYS[1]) end]],
      { self.key }, {})
    return false
  end
  self.token = unique()
  return redis.call("SET", self.key, self.token, "NX", "PX", self.ttl) ~= nil
end
return Lock
END
exits 1 locksim check grants.json --set lock.recipe=eager.lua --set clients.count=1 \
  --set clients.1.count=1 --set clients.1.mode=read --set clients.1.work=0
