#!/usr/bin/env bash
# The number of threads changes nothing but stats.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

same_on_any_threads() {
  for threads in 1 2 7; do
    exits "$1" locksim "${@:2}" --threads "$threads" -o "$threads.json"
  done
  same_result 1.json 2.json
  same_result 1.json 7.json
}

same_on_any_threads 1 check race.json --fixes
same_on_any_threads 1 check lease.json race.json
same_on_any_threads 0 check lease.json --set lock.recipe=redlock --property mutual-exclusion
same_on_any_threads 1 simulate lease.json --set faults.pause.up_to=2m --runs 3000
same_on_any_threads 0 simulate lease.json --runs 500
same_on_any_threads 0 margins lease.json --property mutual-exclusion
same_on_any_threads 0 compare lease.json race.json --property mutual-exclusion
