#!/usr/bin/env bash
# init, list, schema and completion.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# The starter's server forgets the lock when it restarts, until it has persistence.
exits 0 locksim init
exits 1 locksim check scenario.json --property mutual-exclusion
exits 0 locksim check scenario.json --set deployment.persistence=aof-always

exits 0 locksim check scenario.json --json --property availability --set lock.recipe=redlock --set faults=null
json out '.results[0].scenario.deployment.nodes == 5'

echo mine >scenario.json
exits 2 locksim init
shows err "never overwrites"
shows scenario.json mine
ln -s nowhere dangling.json
exits 2 locksim init dangling.json
exits 2 locksim init redlok
shows err '"redlock"'

exits 0 locksim init REDLOCK -o -
shows out '"nodes": 5'
exits 0 locksim init "our locks/锁.lua"
exits 1 locksim check "our locks/锁.json" --property mutual-exclusion
echo mine >taken.lua
exits 2 locksim init taken.lua
[[ ! -e taken.json ]] || fail "half of a starter was written"

exits 0 locksim list
for name in set-nx-px renew_every exclusive sentinel clock-jump availability retry_delay; do
  shows out "$name"
done
exits 0 locksim list watchdog --json
json out '.recipes[0].fields | any(.name == "ttl" and .default == "30s")'
exits 2 locksim list fualts
shows err '"faults"'

exits 0 locksim list races --json
for race in $(jq -r '.races[].name' out); do
  mkdir -p "races/$race"
  (cd "races/$race" && exits 0 locksim init "$race")
  cmp "$(find "races/$race" -name '*.json')" "$repository/scenarios/$race.json" || fail "$race differs"
done

exits 0 locksim schema
json out '.properties.clients.anyOf[0].required == ["work"]'

completes() {
  COMP_WORDS=(locksim "${@:2}")
  COMP_CWORD=$(($# - 1))
  _locksim || true # Outside a real completion, compopt fails.
  [[ ${COMPREPLY[*]} == "$1" ]] || fail "${*:2} completes to: ${COMPREPLY[*]}"
}
eval "$(locksim completion bash)"
completes margins mar
completes --time-limit check --ti
completes lease.json check lea
completes "our locks" check -o our
completes get-then-del init get-then-d
exits 2 locksim completion csh
