#!/usr/bin/env bash
# Each safeguard of each recipe is needed: a property holds with it, and is violated without it.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

echo '{"lock": {"ttl": "10s"}, "clients": {"work": "0..1s"}}' >design.json

# The property that each trial tests, and its settings.
declare -A trials=(
  [paused]="owner-release faults.pause.up_to=15s faults.pause.during=work"
  [any_pause]="owner-release faults.pause.up_to=15s"
  [crashed]="availability clients.count=1 faults.client-crash.during=work"
  [long_work]="mutual-exclusion lock.renew_every=5s clients.work=0..12s"
  [stale_write]="no-oversell faults.pause.up_to=15s faults.pause.during=work workload.kind=inventory workload.guard=fence"
  [slow_reply]="mutual-exclusion clients.work=0..50ms clients.timeout=1m faults.message-delay.up_to=15s"
  [no_fault]="mutual-exclusion"
  [readers]="mutual-exclusion clients.count=2 clients.mode=read clients.1.count=1 clients.1.work=0..1s"
  [waiters]="fifo-order clients.count=3"
  [failover]="mutual-exclusion deployment.replicas=2 deployment.down_after=2s clients.work=0..5s faults.node-crash.on=master"
)

# A row has a recipe; a function of without.lua, or a setting, that removes the safeguard; a trial;
# and further settings.
while read -r recipe safeguard trial extra; do
  read -r -a words <<<"${trials[$trial]} $extra"
  check=(locksim check design.json --property "${words[0]}" --set "lock.recipe=$recipe")
  for setting in "${words[@]:1}"; do check+=(--set "$setting"); done
  exits 0 "${check[@]}"
  [[ $safeguard == *=* ]] || safeguard=lock.recipe=$(recipe_without "$recipe" "$safeguard")
  exits 1 "${check[@]}" --set "$safeguard"
done <<'END'
etcd                fence                stale_write
fair                owner_check          paused
fair                queue                waiters      network.latency=1ms
fair                renewal_owner_check  paused       network.latency=1ms lock.renew_every=5s
fair                renewal              long_work    network.latency=1ms
fair                ttl                  crashed
fenced              fence                stale_write
fenced              owner_check          paused
fenced              ttl                  crashed
read-write          owner_check          paused
read-write          reader_check         readers
read-write          ttl                  crashed
read-write          writer_check         readers
redlock-extend      elapsed_check        slow_reply   deployment.nodes=3 network.latency=1ms..2ms
redlock-extend      owner_check          paused       deployment.nodes=3 network.latency=1ms..2ms
redlock-extend      quorum               no_fault     deployment.nodes=3
redlock-extend      renewal_owner_check  paused       deployment.nodes=3 network.latency=1ms lock.renew_every=5s
redlock-extend      renewal              long_work    deployment.nodes=3 network.latency=1ms
redlock-extend      ttl                  crashed      deployment.nodes=3 network.latency=1ms..2ms
redlock-quorum      elapsed_check        slow_reply   deployment.nodes=3 network.latency=1ms..2ms faults.message-delay.max=2
redlock-quorum      owner_check          paused       deployment.nodes=3 network.latency=1ms..2ms
redlock-quorum      quorum               no_fault     deployment.nodes=3
redlock-quorum      ttl                  crashed      deployment.nodes=3 network.latency=1ms..2ms
redlock-sequential  elapsed_check        slow_reply   deployment.nodes=3 network.latency=1ms..2ms lock.node_timeout=1m
redlock-sequential  owner_check          paused       deployment.nodes=3 network.latency=1ms..2ms
redlock-sequential  last_vote            no_fault     deployment.nodes=3
redlock-sequential  ttl                  crashed      deployment.nodes=3 network.latency=1ms..2ms
redlock             elapsed_check        slow_reply   deployment.nodes=3 network.latency=1ms..2ms
redlock             owner_check          paused       deployment.nodes=3 network.latency=1ms..2ms
redlock             quorum               no_fault     deployment.nodes=3
redlock             ttl                  crashed      deployment.nodes=3 network.latency=1ms..2ms
reentrant           owner_check          paused
reentrant           renewal_owner_check  paused       lock.renew_every=5s
reentrant           renewal              long_work
reentrant           ttl                  crashed
set-nx-px-wait      lock.acks=0          failover     deployment.kind=sentinel
set-nx-px-wait      owner_check          paused       deployment.kind=sentinel
set-nx-px-wait      ttl                  crashed      deployment.kind=sentinel
set-nx-px           owner_check          paused
set-nx-px           ttl                  crashed
sql-unique          row_expiry           crashed
watch-multi         watch_and_check      paused
watch-multi         ttl                  crashed
watch-multi         watch                any_pause
watchdog            owner_check          paused
watchdog            renewal_owner_check  paused       lock.renew_every=5s
watchdog            renewal              long_work
watchdog            ttl                  crashed
zookeeper           fence                stale_write
END
