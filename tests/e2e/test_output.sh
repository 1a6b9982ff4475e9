#!/usr/bin/env bash
# Reports are written whole or not at all, and never over an input.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

exits 1 locksim check race.json -o r.json -o r.html -o r.md -o r.svg -o r.dot -o r.xml
shows r.html "<html"
shows r.md sequenceDiagram
shows r.svg "<svg"
shows r.dot digraph
shows r.xml "<failure"

cp race.json original
ln -s race.json alias.json
for target in race.json ./race.json alias.json; do
  exits 2 locksim check race.json -o "$target"
done
# shellcheck disable=SC2094
exits 2 locksim check - -o race.json <race.json
cmp race.json original || fail "the scenario was replaced"
exits 2 locksim replay r.json -o r.json
cp "$repository/models/locks/set-nx-px.lua" mine.lua
ln -s mine.lua mine.md
exits 2 locksim check lease.json --set lock.recipe=mine.lua -o mine.md
shows err "would replace an input"

# A destination that fails costs neither the verdict nor the other reports.
exits 2 locksim check race.json -o no/such/folder.svg -o second.json
shows out VIOLATED
shows err no/such/folder.svg
json second.json '.format == 2'

# A limit on file size stands in for a disk that fills up halfway.
echo previous >kept.json
exits 2 bash -c 'set -o pipefail; (ulimit -f 1; locksim check race.json -o kept.json) | cat'
shows out VIOLATED
[[ $(<kept.json) == previous ]] || fail "a partial report replaced the old one"
[[ -z $(find . -name '*.part') ]] || fail "a draft was left behind"

exits 2 bash -c 'locksim check lease.json >/dev/full'
shows err "standard output"

# With nobody reading, the reports and the exit status still come.
mkfifo pipe
exits 1 bash -c 'exec 3<>pipe 4>pipe 3<&-; locksim check race.json -o piped.json >&4'
[[ ! -s err ]] || fail "a closed pipe was complained of"
json piped.json '.format == 2'
