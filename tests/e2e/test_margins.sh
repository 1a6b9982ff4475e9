#!/usr/bin/env bash
# Margins are 1 ms apart, where arithmetic puts them.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

margins='.results[0].properties["mutual-exclusion"].margins'

# pair KEY HOLDS VIOLATED: of the result in `out`.
pair() { json out "${margins}[\"$1\"] | [.holds_ms, .violated_ms] == [$2, $3]"; }
measure() { exits 0 locksim margins --json --property mutual-exclusion "$@"; }

# The slowest reply, 50 ms, and 5 s of work leave 24.95 s of the lease; B needs 1 ms more.
measure lease.json
pair faults.pause.up_to 24950 24951
pair faults.clock-jump.forward 24950 24951
pair clients.work 29950 29951
pair lock.ttl 5050 5049
json out "$margins"'["faults.clock-jump.backward"] | .holds_ms > 30000 and .violated_ms == null'
json out "$margins"'["faults.eviction"].verdict == "violated"'
json out "$margins"'["faults.client-crash"].verdict == "holds"'
json out "$margins"'["faults.clock-drift.rate"] | .holds_percent > 0 and .holds_ms == null'
json out "$margins"' | has("faults.manual-failover") | not'

measure lease.json --fault pause --set faults.pause.max=2 --set faults.pause.up_to=1s
pair faults.pause.up_to 12475 12476
measure lease.json --fault pause --set lock.recipe=setnx-expire --set clients.count=2
pair faults.pause.up_to 24952 24953
measure lease.json --fault pause --set lock.recipe=setnx-expire
pair faults.pause.up_to 24899 24900
measure lease.json --fault pause --set lock.recipe=watchdog --set clients.work=0..60s
pair faults.pause.up_to 19899 19900
measure lease.json --fault message-delay --set clients.timeout=2m
pair faults.message-delay.up_to 24950 24951
measure race.json --fault pause
pair faults.pause.up_to 4799 4800
measure race.json --set faults=null --vary clients.work
pair clients.work 9799 9800
measure lease.json --set deployment.kind=sentinel --set deployment.failover_time=5s..7s \
  --set faults.node-crash.max=1 --vary clients.work
pair clients.work 4951 4952
measure lease.json --set lock.recipe=redlock --set clients.attempts=2 --fault pause --fault clock-jump
pair faults.pause.up_to 24901 24902
pair faults.clock-jump.forward 24901 24902
# Two clients must race for one lost key to matter.
measure lease.json --set lock.recipe=redlock --set clients.attempts=2 --fault clock-jump --set clients.count=2
pair faults.clock-jump.forward 29401 29402

# Each fault is measured alone; --vary keeps the rest of the file.
both=(lease.json --set faults.pause.up_to=15s --set faults.clock-jump.forward=15s)
measure "${both[@]}" --set faults.client-crash.max=1
pair faults.pause.up_to 24950 24951
json out "[${margins}[].faults // empty | sort] == [[\"clock-jump\", \"pause\"]]"
measure "${both[@]}" --vary faults.pause.up_to --vary lock.ttl
pair faults.pause.up_to 9950 9951
pair lock.ttl 35050 35049
measure lease.json --vary faults.pause.up_to
pair faults.pause.up_to 24950 24951

measure lease.json --set clients.work=0..1m --fault pause
pair faults.pause.up_to null 0

# Proofs that one property lends to another change no answer.
for property in mutual-exclusion lease-exclusion; do
  exits 0 locksim margins lease.json --property "$property" -o "$property.json"
done
exits 0 locksim margins lease.json -o all.json
jq -s '[.[].results[0].properties] | .[0] + .[1] + .[2] == .[0]' all.json ./*-exclusion.json >same.json
json same.json .

# Whatever the outage is, `check` agrees on both sides of it.
exits 0 locksim margins lease.json --property availability -o outage.json
outage=$(jq '.results[0].properties.availability.margins.recover_within.holds_ms' outage.json)
((outage >= 30000 && outage <= 30100)) || fail "an outage of $outage ms under a 30 s lease"
crash=(lease.json --property availability --set faults.client-crash.max=1)
exits 0 locksim check "${crash[@]}" --set "recover_within=${outage}ms"
exits 1 locksim check "${crash[@]}" --set "recover_within=$((outage - 1))ms"
