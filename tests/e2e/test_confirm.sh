#!/usr/bin/env bash
# Traces on real servers: true ones are confirmed, doctored ones are not, and nothing is left behind.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

export TMPDIR="$scratch/a folder with spaces, and a name that is far too long to be part of the address of a Unix socket"
mkdir "$TMPDIR"

nothing_left() {
  [[ -z $(ls -A "$TMPDIR") ]] || fail "files were left behind"
  [[ -z $(find /proc/[0-9]*/cwd -maxdepth 0 -lname "$TMPDIR/*" 2>/dev/null) ]] || fail "a server was left running"
}

# confirms RECIPE PROPERTY SETTING...
confirms() {
  local setting arguments=()
  for setting in "${@:3}"; do arguments+=(--set "$setting"); done
  echo "{\"lock\": {\"recipe\": \"$1\"}, \"clients\": {\"work\": \"0..20s\"}}" >design.json
  exits 1 locksim check design.json --property "$2" "${arguments[@]}" -o saved.json
  exits 0 locksim confirm saved.json
  shows out "confirmed on Redis"
  nothing_left
}

# doctored STATUS FILTER: changes the last trace.
doctored() {
  jq ".results[0].properties[].trace |= ($2)" saved.json >doctored.json
  exits "$1" locksim confirm doctored.json
  lacks out " confirmed on"
  nothing_left
}

sentinel=(deployment.kind=sentinel deployment.down_after=5s)
confirms set-nx-px mutual-exclusion faults.clock-jump.forward=20s
confirms set-nx-px mutual-exclusion faults.clock-drift.rate=40%
shows out "drift was played"
confirms set-nx-px mutual-exclusion faults.eviction.max=1
confirms set-nx-px mutual-exclusion faults.node-crash.downtime=0..1s deployment.persistence=rdb
confirms set-nx-px mutual-exclusion "${sentinel[@]}" faults.node-stall.up_to=20s
confirms set-nx-px-wait mutual-exclusion "${sentinel[@]}" faults.node-crash.downtime=0..1s
confirms set-nx-px-wait mutual-exclusion "${sentinel[@]}" faults.node-crash.max=1 \
  deployment.replicas=2 faults.clock-jump.on=replicas faults.clock-jump.forward=40s

# The replica has the lock by real replication, so without its clock jump it keeps it.
doctored 1 'map(if .kind == "clock-jump" then .amount = 0 else . end)'
doctored 1 'map(if .kind == "replicate" then .kind = "note" else . end)'

confirms set-nx-px mutual-exclusion faults.pause.up_to=40s
doctored 1 'map(if .reply == {ok: "OK"} then .reply = null else . end)'
shows out "the trace has the reply nil, but Redis"
doctored 1 'map(if .kind == "receive" then .reply = 7 else . end)'
doctored 1 'map(if .command[5] then .command[5] = "30001" else . end)'
shows out "has 30000 ms left in the trace, but has 30001 ms left"
doctored 1 'map(if .command[5] then .command[5] = "30001" else . end | del(.keys))'

# A stranger's trace reaches nothing but the keys of the servers that were started for it.
sending() { doctored "$1" "map(if .command then .command = $2 else . end)"; }
sending 3 '["CONFIG", "GET", "dir"]'
shows out "not playable"
sending 3 '["EVAL", "return loadstring(ARGV[1])()", "0", "return 1"]'
sending 3 '["EVAL", "\u001bLuaQ", "0"]'
sending 1 '["EVAL", "return redis.call(\"DBSIZE\")", "0"]'
endless='["EVAL", "while true do end", "0"]'
sending 1 "$endless"
shows out "gave up"

locksim confirm doctored.json >out 2>err &
until [[ -n $(ls -A "$TMPDIR") ]]; do sleep 0.01; done
kill -INT $!
wait $! && fail "an interrupted run passed"
shows err "Interrupted"
nothing_left

exits 2 locksim confirm saved.json --server ./no-such-server
shows err "apt install redis-server"
exits 2 locksim confirm saved.json --server false
shows err "did not start"
nothing_left

echo '{"lock": {"recipe": "zookeeper"}, "clients": {"work": "1s"}, "faults": {"pause": {"up_to": "2m"}}}' >design.json
exits 1 locksim check design.json --property mutual-exclusion -o saved.json
exits 3 locksim confirm saved.json
shows out "not playable: its lock server is not Redis"
