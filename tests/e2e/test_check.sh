#!/usr/bin/env bash
# Verdicts, exit statuses and inputs of check.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

exits 0 locksim check lease.json
shows out "HOLDS mutual-exclusion"
exits 1 locksim check race.json
shows out "VIOLATED mutual-exclusion"
exits 0 locksim check race.json --set expect.mutual-exclusion=violated
exits 1 locksim check lease.json --set expect.mutual-exclusion=violated

exits 0 locksim check --set faults.pause.up_to=24950ms --property mutual-exclusion lease.json --json
json out '.format == 2 and (.results[0].properties | keys) == ["mutual-exclusion"]'
json out '.results[0].properties[].summary | test("any number of clients.*1 pause of up to 24.95")'
exits 1 locksim check lease.json --set faults.pause.up_to=24951ms --json
json out '.results[0].properties["mutual-exclusion"] | .verdict == "violated" and (.trace | length) > 0'

exits 1 locksim check - --json <race.json
json out '.results[0].name == "A pause between GET and DEL"'

# Mistakes go to standard error, and --json still prints a document.
exits 2 locksim check missing.json
shows err missing.json
[[ ! -s out ]] || fail "an error was printed on standard output"
exits 2 locksim check lease.json --set lock.tll=1s --json
shows err ttl
json out '.results[0].error | test("tll")'

# In a folder, a bad file hides nothing, and saved results are not taken for scenarios.
mkdir -p suite/deep suite/.hidden empty
cp lease.json suite/a.json
cp race.json suite/deep/c.json
echo '{' | tee suite/b.json >suite/.hidden/d.json
ln -s .. suite/deep/loop
for _ in first again; do
  exits 2 locksim check suite -o suite/result.json
  shows out "VIOLATED mutual-exclusion"
  json suite/result.json '[.results[] | .file, has("error")] ==
    ["suite/a.json", false, "suite/b.json", true, "suite/deep/c.json", false]'
done
exits 2 locksim check empty
shows err "no scenario"

# The first request is lost to a partition that heals at once, so the quiet time begins 1 ms sooner.
cat >healing.json <<'END'
{ "lock": { "recipe": "sql-unique", "ttl": "6ms" }, "network": { "latency": "1ms" },
  "clients": [ { "count": 1, "start": "0", "work": "5ms", "timeout": "3ms" },
    { "count": 1, "start": "0", "work": "1ms", "timeout": "3ms", "attempts": 2, "retry_delay": "2ms" } ],
  "faults": { "partition": { "up_to": "2ms" }, "error-reply": {} },
  "recover_within": "6ms", "properties": ["availability"] }
END
exits 1 locksim check healing.json
