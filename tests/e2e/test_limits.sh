#!/usr/bin/env bash
# A limit or an interrupt ends in inconclusive, with what was covered.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

outcome='.results[0].properties["mutual-exclusion"]'

exits 3 locksim check endless.json --time-limit 1s --json
json out "$outcome"' | .verdict == "inconclusive" and .reason == "time-limit"'
json out "$outcome"'.summary | test("% of them .*deployment.nodes") and (test("--set") | not)'
exits 3 locksim check endless.json --memory-limit 4MiB --json
json out "$outcome"'.reason == "memory-limit"'

# The default limit follows what the process may have, and running out is not a crash.
exits 3 bash -c 'ulimit -d 60000; locksim check endless.json --json --threads 1'
json out "$outcome"'.reason == "memory-limit"'

# A surprise outranks a missing verdict.
exits 1 locksim check endless.json race.json --time-limit 1s --threads 1

exits 3 locksim simulate lease.json --runs 1000000000 --time-limit 500ms
exits 3 locksim margins endless.json --time-limit 500ms --json
json out "[$outcome.margins[] | .holds_ms] | all(. == null)"

# Bit 1 of SigCgt shows that SIGINT is being caught.
catches_interrupts() { (("0x$(awk '/^SigCgt/ { print $2 }' "/proc/$1/status")" & 2)); }
for signal in INT TERM; do
  locksim check endless.json -o stopped.json >out 2>err &
  search=$!
  until [[ $(<"/proc/$search/comm") == locksim ]] && catches_interrupts "$search"; do sleep 0.05; done
  kill -s "$signal" "$search"
  exits 3 wait "$search"
  json stopped.json "$outcome"'.reason == "interrupted"'
  rm stopped.json
done
