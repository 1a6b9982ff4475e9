#!/usr/bin/env bash
# How many clients a verdict is for, as the terminal and the result say it.
# shellcheck source=tests/e2e/common.sh
source "$(dirname "$0")/common.sh"

cat >open.json <<'END'
{ "lock": { "recipe": "get-then-del", "ttl": "10s" }, "clients": { "work": "0..5s" },
  "faults": { "pause": { "up_to": "8s", "during": "release" } }, "properties": ["mutual-exclusion"] }
END
clients='.results[0].properties[].clients'

exits 1 locksim check open.json -o three.json
shows out "VIOLATED mutual-exclusion (with 3 clients)"
json three.json "$clients == 3"
exits 0 locksim replay three.json
shows out "replayed as saved"
jq "$clients = 5000" three.json >too-many.json
exits 2 locksim replay too-many.json

exits 0 locksim check open.json --set clients.count=2
shows out "HOLDS mutual-exclusion (2 clients)"

exits 0 locksim check open.json --set lock.recipe=set-nx-px -o any.json
shows out "HOLDS mutual-exclusion (any number of clients)"
json any.json "$clients == \"any\""
exits 0 locksim replay any.json

exits 1 locksim simulate open.json -o simulated.json
exits 0 locksim replay simulated.json

# A queue has no proof. Left out, the count is as large as the budget covers; "any" is not met.
queue=(--set lock.recipe=fair --set faults=null --property fifo-order)
exits 0 locksim check open.json "${queue[@]}" -o some.json
shows out "More clients are not covered"
json some.json "$clients >= 2"
exits 3 locksim check open.json "${queue[@]}" --set clients.count=any -o none.json
json none.json "($clients >= 2) and .results[0].properties[].reason == \"no-proof\""

# A fault that names one client does not strike those that are added.
exits 1 locksim check open.json --set faults.pause.on=A -o named.json
json named.json '[.results[0].properties[].trace[] | select(.fault == "pause") | .actor] | unique == ["A"]'
