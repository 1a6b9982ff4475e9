#!/usr/bin/env bash
# Any finite token, and a deadline however far away, is written, drawn and read back.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

echo '{"lock": {"recipe": "own.lua", "ttl": "10s"}, "clients": {"work": "0..11s"}}' >own.json

# draws LUA TEXT: a recipe whose acquire goes on with LUA breaks, and its reports have TEXT.
draws() {
  cat >own.lua <<END
local Lock, Base = recipe { extends = "set-nx-px" }
function Lock:acquire()
  local grant = Base.acquire(self)
  if not grant then return end
  $1
  return grant
end
return Lock
END
  exits 1 locksim simulate own.json --property mutual-exclusion -o saved.json
  exits 0 locksim replay saved.json -o r.html -o r.svg -o r.md -o r.dot -o r.xml
  shows out "replayed as saved"
  for report in out r.html r.md r.dot r.xml; do shows "$report" "$2"; done
}

for token in 4503599627370497 1e+18 1e+19 -1e+300 0.25; do
  draws "grant.token = $token" "$token"
  shows r.svg "token $token"
  json saved.json "[.. | select(.kind? == \"granted\") | .amount] | unique == [$token]"
done

draws 'redis.call("SET", "audit", self.token, "PX", "9000000000000000")' 9000000000000.
json saved.json '[.. | select(.key? == "audit") | .expires_ms] | max >= 9e15'
# A client ends its lease a little early, to allow for drift.
draws 'grant.lease = 9e15' 8998200000000.
draws 'grant.lease = 1e300' 92143648
