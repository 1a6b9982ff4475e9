#!/usr/bin/env bash
# Simulated and saved traces.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

exits 0 locksim simulate lease.json --runs 200 --seed 5 -o none.json
lacks out HOLDS
json none.json '[.results[0].properties[].verdict] | unique == ["inconclusive"]'
shows none.json "200 random runs (seeds 5 to 204)"
exits 0 locksim simulate lease.json --runs 20 --set expect.mutual-exclusion=violated

overrun=(lease.json --set faults.pause.up_to=2m --property mutual-exclusion)
exits 1 locksim simulate "${overrun[@]}" -o random.json
seed=$(jq '.results[0].properties[].seed' random.json)
exits 1 locksim simulate "${overrun[@]}" --seed "$seed" --runs 1 -o again.json
[[ $(jq -c '.results[0].properties' random.json) == "$(jq -c '.results[0].properties' again.json)" ]] ||
  fail "the seed gave another run"
exits 0 locksim replay random.json

exits 1 locksim check race.json -o saved.json
rm race.json
exits 0 locksim replay - -o replayed.json <saved.json
shows out "VIOLATED mutual-exclusion"
[[ $(jq -c '.results[0].properties[].trace' saved.json) == "$(jq -c '.results[0].properties[].trace' replayed.json)" ]] ||
  fail "the replay gave another trace"

doctored() {
  jq "$2" saved.json >doctored.json
  exits "$1" locksim replay doctored.json
}
doctored 1 '.results[0].properties[].trace[-1].at_ms += 1'
shows out "did not come out as saved"
doctored 1 '.results[0].scenario.lock.ttl = "1h"'
doctored 1 '.results[0].properties[].schedule |= .[:3]'
doctored 2 '.results[0].properties[].schedule = "none"'
doctored 2 'del(.results[0].scenario)'
doctored 2 '.results = 3'
doctored 2 '.format = 3'
exits 2 locksim replay lease.json
shows err "not a locksim result"
head -c 100000 /dev/zero | tr '\0' '[' >deep.json
exits 2 locksim replay deep.json

# A replay vouches only for traces.
exits 0 locksim check lease.json -o proof.json
exits 0 locksim replay proof.json
shows out "not checked again"

# Results that users have saved must go on replaying, and lose nothing on the way.
for saved in "$repository"/tests/e2e/released/*.json; do
  exits 0 locksim replay "$saved" -o replayed.json
  json replayed.json '[.results[].properties[] | select(.verdict == "violated") | .replayed] | all(. == "as-saved")'
  # A replay writes the evidence and the summary anew.
  kept='.results | map(.properties[] |= del(.summary, .replayed, .headline, .cause, .trace, .intervals, .violation, .schedule))'
  diff <(jq -S "$kept" "$saved") <(jq -S "$kept" replayed.json) >out || fail "$saved lost something"
done
