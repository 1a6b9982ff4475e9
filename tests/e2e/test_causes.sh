#!/usr/bin/env bash
# The cause names the mechanism, and nothing that did not happen.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# explain FILE [OPTION...]: leaves the headline and the cause of its violation in the file `cause`.
explain() {
  [[ $1 == scenarios/* ]] && set -- "$repository/$1" "${@:2}"
  exits 0 locksim check "$1.json" "${@:2}" --json
  jq -r '.results[0].properties[] | select(.cause) | .summary' out >cause
}

explain scenarios/coordination/etcd-dead-lease
shows cause "lease expired"
shows cause "because A paused"
lacks cause "overrun"
explain scenarios/coordination/session-lost
shows cause "'s session expired"
explain scenarios/coordination/orphan-node
shows cause "keeps renewing the session"

explain scenarios/redlock/drift
shows cause "A had its key on r1, r2 and r3, and B on r1 and r2."
shows cause "So r1 and r2 voted for both."
explain scenarios/redlock/majority-down
shows cause "The new client's SET NX got OK from r3, and no reply from r1 and r2."
explain scenarios/redlock/slow-node
shows cause "no reply from r1. Its attempt failed after"
lacks cause "EVAL"

explain scenarios/failover/wait-wrong-replica
shows cause "replica2 was promoted"
explain scenarios/clocks/replica-ahead
shows cause "after it was set"
explain scenarios/sharing/short-reader
shows cause "reset its TTL"
lacks cause "overrun"

explain scenarios/expiry/takeover
shows cause "judged the lock abandoned"
echo '{"lock": {"ttl": "10s"}, "clients": {"work": "0..1s"}, "expect": {"owner-release": "violated"},
  "faults": {"pause": {"up_to": "15s", "during": "work"}}}' >paused.json
explain paused --set "lock.recipe=$(recipe_without redlock owner_check)" \
  --set deployment.nodes=3 --set network.latency=1ms..2ms
shows cause "did not hold the lock there"
lacks cause "abandoned"
explain paused --set "lock.recipe=$(recipe_without set-nx-px-wait owner_check)" \
  --set deployment.kind=sentinel
lacks cause "WAIT still saw"

explain scenarios/clocks/cron
shows cause "The job ran twice"
explain scenarios/network/resent-del
shows cause "The reply to A's DEL was lost."
explain scenarios/failover/managed
shows cause ". master crashed"

explain scenarios/sharing/barging
shows cause "before C's"
lacks cause "had not heard"

explain scenarios/libraries/redisson-missed-unlock
shows cause "A missed wake-up"
shows cause "Its SUBSCRIBE ran only at"
explain scenarios/libraries/node-redlock-tie
lacks cause "wake-up"
explain scenarios/libraries/redisson-failed-unlock
lacks cause "not at fault"

# A replica's copy of a key has the deadline of the original.
exits 0 locksim check "$repository/scenarios/failover/wait-wrong-replica.json" -o trace.svg
shows out "stores A's key until 30.001"
lacks trace.svg "no TTL"
