# shellcheck shell=bash
# Builds and runs the same Redlock in SPIN and Rumur. Each sets verdict and states, and what
# `measure` sets, for the verifier alone.

# run_spin NxCxA PAUSE
run_spin() {
  local nodes clients attempts
  IFS=x read -r nodes clients attempts <<<"$1"
  (
    cd "$scratch" || exit
    spin -DSYM=1 -DN="$nodes" -DC="$clients" -DA="$attempts" -DP="$2" -a "$here/redlock.pml" >/dev/null
    gcc -O2 -w -DSAFETY -DNOFAIR -DNOREDUCE -DNOBOUNDCHECK -o pan pan.c
  )
  # The hash table is sized to the states, as a careful user would.
  local bits=21
  case $1 in 3x3x2) bits=25 ;; ?x2x1 | 3x2x2) bits=18 ;; esac
  measure env -C "$scratch" ./pan -n "-w$bits" -m10000
  verdict=$(grep -q 'errors: 0' "$scratch/out" && echo holds || echo violated)
  ! grep -q 'max search depth too small' "$scratch/out" || fail "SPIN's search was cut short"
  states=$(awk '/states, stored/ { print $1 }' "$scratch/out")
}

# run_rumur NxCxA PAUSE
run_rumur() {
  local nodes clients attempts
  IFS=x read -r nodes clients attempts <<<"$1"
  sed -E "s/^  N: [0-9]+;/  N: $nodes;/; s/^  C: [0-9]+;/  C: $clients;/;
    s/^  A: [0-9]+;/  A: $attempts;/; s/^  P: [0-9]+;/  P: $2;/" "$here/redlock.m" >"$scratch/m.m"
  rumur -q --threads 1 --deadlock-detection off --pack-state off --scalarset-schedules off \
    --counterexample-trace off -o "$scratch/m.c" "$scratch/m.m"
  local wide=()
  [[ $(uname -m) != x86_64 ]] || wide=(-mcx16)
  gcc -std=c11 -O3 -march=native "${wide[@]}" -w -o "$scratch/m" "$scratch/m.c" -lpthread -latomic
  measure "$scratch/m"
  verdict=$(grep -q 'No error found' "$scratch/out" && echo holds || echo violated)
  states=$(awk '/states, .* rules fired/ { print $1 }' "$scratch/out")
}
