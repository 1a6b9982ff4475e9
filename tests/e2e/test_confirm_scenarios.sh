#!/usr/bin/env bash
# Every known race on Redis happens on real servers too.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

exits 0 locksim check "$repository/scenarios" -o races.json
locksim confirm races.json >out 2>err || [[ $? == 3 ]] || fail "$(grep -B1 -A2 'NOT CONFIRMED' out)"
grep -B1 'not playable:' out || true
tail -n 1 out

on_redis=$(jq '[.results[] | select(.scenario.deployment.kind | IN("zookeeper", "etcd", "sql") | not)
  | .properties[] | select(any(.trace[]?; .kind == "execute" and .actor != "db"))] | length' races.json)
((on_redis > 0)) || fail "no race was found"
[[ $(grep -c '^  confirmed on' out) == "$on_redis" ]] || fail "not all $on_redis traces were confirmed"
