#!/usr/bin/env bash
# Help, and options that are refused.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

exits 0 locksim --version
grep -Eq '^locksim [0-9]+\.[0-9]+\.[0-9]+$' out || fail "no version"
exits 0 locksim --help
commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p' out)
[[ $commands == *check*margins* ]] || fail "commands are not listed"
for command in $commands; do
  exits 0 locksim "$command" --help
  sed -n '/^Example/,$p' out | grep -q "locksim $command" || fail "$command has no example"
done

exits 2 locksim
exits 2 locksim chekc lease.json
shows err '"check"'
exits 2 locksim check
exits 2 locksim check lease.json --no-such-option
shows err --no-such-option
for bad in "--threads 0" "--threads -1" "--threads two" "--time-limit 30" "--time-limit 0" \
  "--memory-limit 512" "--memory-limit nanGiB" "--shard 0/2" "--shard 3/2" "--shard 2" "-o report.pdf"; do
  exits 2 locksim check lease.json "${bad% *}" "${bad#* }"
  shows err "${bad% *}"
done
exits 2 locksim simulate lease.json --runs 0
exits 2 locksim margins lease.json --vary lock.tll
shows err lock.ttl
exits 2 locksim margins lease.json --fault puase
shows err '"pause"'

# Escapes in an argument do not reach the terminal.
exits 2 locksim check $'\e[2Jx.json'
lacks err $'\e'

on_terminal() { TERM=xterm script --quiet --return --command "$1" /dev/null </dev/null; }
exits 1 on_terminal "env -u NO_COLOR locksim check race.json"
grep -q $'\e\[[0-9;]*m' out || fail "no colour on a terminal"
exits 1 on_terminal "env NO_COLOR=1 locksim check race.json"
! grep -q $'\e\[[0-9;]*m' out || fail "colour under NO_COLOR"
exits 3 on_terminal "locksim check endless.json --time-limit 2s"
shows out "MiB (mutual-exclusion"
