#!/usr/bin/env bash
# Shards that GNU parallel runs combine into the report of one machine.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

export PARALLEL_HOME=$scratch/.parallel
mkdir suite
for ttl in 5 9 20; do jq ".lock.ttl = \"${ttl}s\"" race.json >"suite/ttl-$ttl.json"; done
cp lease.json suite

# same_as_whole STATUS SHARDS COMMAND...
same_as_whole() {
  rm -f part*.json
  exits "$1" locksim "${@:3}" -o whole.json
  seq "$2" | parallel --will-cite --quote locksim "${@:3}" --shard "{}/$2" -o "part{}.json" >out 2>err || true
  # shellcheck disable=SC2046
  exits "$1" locksim combine $(printf '%s\n' part*.json | sort -r) -o combined.json
  same_result whole.json combined.json
}

same_as_whole 0 3 simulate lease.json --runs 1000 --seed 11
same_as_whole 1 4 simulate lease.json --set faults.pause.up_to=1m --runs 2000
same_as_whole 0 2 compare suite --try lock.ttl=1m --property mutual-exclusion
same_as_whole 0 2 margins suite --fault pause
same_as_whole 1 6 check suite
same_as_whole 1 3 check suite
json part2.json '.results | length == 1'

exits 2 locksim combine part1.json part3.json
shows err "missing: 2/3"
exits 2 locksim combine part1.json part2.json part2.json part3.json
shows err "both shard 2"
exits 2 locksim combine part1.json part2.json whole.json
shows err "not a shard"
jq 'del(.shard.index)' part3.json >damaged.json
exits 2 locksim combine part1.json part2.json damaged.json

# Even a change to a file that another shard has makes it other work.
sed -i 's/30s/31s/' suite/lease.json
exits 1 locksim check suite --shard 3/3 -o part3.json
exits 2 locksim combine part1.json part2.json part3.json
shows err "other work"
