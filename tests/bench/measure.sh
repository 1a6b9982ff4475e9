# shellcheck shell=bash
# Timing and reporting, shared by the benchmarks.

# measure COMMAND...: sets cpu and wall (seconds), megabytes, and leaves the output in $scratch/out.
# Quick commands are repeated, and their fastest run counts.
measure() {
  /usr/bin/time -f '%U %S %e %M' -o "$scratch/time" "$@" >"$scratch/out" 2>&1 || true
  read -r cpu wall megabytes < <(tail -n 1 "$scratch/time" | awk '{ print $1 + $2, $3, $4 / 1024 }')
  if holds "$wall < 1.5"; then
    hyperfine -N -i --runs "$(holds "$wall < 0.2" && echo 15 || echo 3)" --style none \
      --export-json "$scratch/runs.json" "$(printf '%q ' "$@")" 2>/dev/null
    read -r cpu wall < <(jq -r '.results[0] | "\(.user + .system) \(.min)"' "$scratch/runs.json")
  fi
}

holds() { awk "BEGIN { exit !($1) }"; }
ratio() { awk "BEGIN { printf \"%.1f\", ($1) }"; }
result() { jq -r ".results[0]$1" "$scratch/out"; }

# target CONDITION TEXT
target() {
  if holds "$1"; then echo "  met     $2"; else
    echo "  MISSED  $2"
    missed=$((missed + 1))
  fi
}

fail() {
  echo "bench: $1" >&2
  exit 1
}

# redlock FILE NxCxA [OPTIONS]: the arguments for Redlock with N nodes, C clients and A attempts.
redlock() {
  local nodes clients attempts
  IFS=x read -r nodes clients attempts <<<"$2"
  arguments=("$here/$1.json" --json --set "deployment.nodes=$nodes" --set "clients.count=$clients"
    --set "clients.attempts=$attempts" "${@:3}")
}

# check_redlock VERDICT FILE NxCxA [OPTIONS]: measures it on one thread, unless the options say otherwise.
check_redlock() {
  redlock "${@:2}"
  [[ $* == *--threads* ]] || arguments+=(--threads 1)
  measure "$locksim" check "${arguments[@]}"
  [[ $(result '.properties[].verdict') == "$1" ]] || fail "locksim did not say $1 for ${*:2}"
}
