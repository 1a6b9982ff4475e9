# shellcheck shell=bash
# Sourced by each test, whose one argument is the program.
set -euo pipefail

repository=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
PATH="$(dirname "$(realpath "$1")"):$PATH"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$repository"/tests/e2e/fixtures/* .

fail() {
  echo "FAILED at ${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*"
  tail -n 40 out err 2>/dev/null | cut -c 1-200
  exit 1
}

# exits STATUS COMMAND...: runs it, and leaves what it printed in the files `out` and `err`.
exits() {
  local status=0
  "${@:2}" >out 2>err || status=$?
  [[ $status == "$1" ]] || fail "exit status $status, not $1: ${*:2}"
}

# The terminal wraps lines, so any white space matches a space.
mentions() { tr -s '[:space:]' ' ' <"$1" | grep -F -- "$2" >/dev/null; }
shows() { mentions "$1" "$2" || fail "$1 lacks: $2"; }
lacks() { ! mentions "$1" "$2" || fail "$1 has: $2"; }

# json FILE FILTER: the jq filter must give true.
json() { jq -e "$2" "$1" >/dev/null || fail "not true of $1: $2"; }

# recipe_without RECIPE SAFEGUARD: writes the recipe with a safeguard of without.lua removed, and
# prints its file's name.
recipe_without() {
  echo "return include('without.lua').$2(recipe { extends = '$1' })" >"$1-without-$2.lua"
  echo "$1-without-$2.lua"
}

# Bytes are compared, with the members of `stats` blanked.
without_stats() { sed '/"stats": {/,/}/d' "$1"; }
same_result() { diff <(without_stats "$1") <(without_stats "$2") >out || fail "$1 and $2 differ"; }
