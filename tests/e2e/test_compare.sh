#!/usr/bin/env bash
# Designs against faults.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

exits 0 locksim compare lease.json --try lock.ttl=60s --try lock.ttl=5s,clients.work=0..9s \
  --fault pause --fault eviction --fault manual-failover --property mutual-exclusion -o table.json
shows out "survives 54.95"
json table.json '.comparison.columns == ["no fault", "pause", "eviction", "manual-failover"]'
json table.json '[.comparison.rows[] | [.cells[].verdict]] == [
  ["holds", "violated", "violated", null], ["holds", "violated", "violated", null],
  ["violated", "violated", "violated", null]]'
# shellcheck disable=SC2016
json table.json '.results as $results | [.comparison.rows[].cells[] | select(.verdict == "violated")] |
  all($results[.result].properties["mutual-exclusion"].trace | length > 0)'
json table.json '.results[.comparison.rows[1].cells[1].result].scenario.faults.pause.up_to == "54.951s"'
exits 0 locksim replay table.json

exits 2 locksim compare lease.json --try lock.tll=60s --fault pause
shows out "survives 24.95"
shows out "lock.tll"

exits 0 locksim compare "$repository/scenarios/designs" --fault pause --fault eviction \
  --property mutual-exclusion -o designs.html -o designs.json
json designs.json '[.comparison.rows[].design] | unique | length == 7'
