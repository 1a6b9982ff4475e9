#!/usr/bin/env bash
# What would prevent it.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

fixes='.results[0].properties["mutual-exclusion"].fixes'

exits 1 locksim check race.json -o plain.json
json plain.json "$fixes == null"

exits 1 locksim check race.json -o asked.json -o asked.md
# 200 ms of messages, 5 s of work and an 8 s pause.
json asked.json "[${fixes}[].set[]] | index(\"lock.ttl=14s\") and index(\"lock.recipe=set-nx-px\")"
shows asked.md "A TTL of 14 s"
while read -r -a settings; do
  exits 0 locksim check race.json "${settings[@]/#/--set=}"
done < <(jq -r "${fixes}[].set | join(\" \")" asked.json)

exits 0 locksim replay plain.json --fixes -o later.json
[[ $(jq -c "$fixes" later.json) == "$(jq -c "$fixes" asked.json)" ]] || fail "a saved result has other fixes"

exits 1 locksim check lease.json --set faults.node-crash.downtime=0..1s --fixes --json
json out "[${fixes}[].set[]] == [\"deployment.persistence=aof-always\", \"faults.node-crash.downtime=6s..7s\"]"

# No single change mends three separate flaws.
exits 1 locksim check lease.json --set lock.recipe=setnx-expire-takeover \
  --set faults.node-crash.downtime=0..1s --set faults.eviction.max=1 --property mutual-exclusion --fixes --json
json out "$fixes == []"
