#!/usr/bin/env bash
# Follows each page as a reader would, in a folder that holds only a copy of scenarios/:
#   sh    Its locksim commands run, and may not end in bad input or a fault.
#   text  Each line but "..." is in what the page's last sh block printed, if it has had one.
#   json  A scenario loads. It is saved as NAME if the line before it ends in `NAME`:
#   lua   The same, for a whole recipe or workload.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

export PARALLEL_HOME=$scratch/.parallel

runs() {
  local status=0
  timeout 120 bash -c "$1" >out 2>err </dev/null || status=$?
  [[ $status == [013] ]] || fail "$page: exit status $status: $1"
}

loads() { runs "locksim simulate $1 --runs 1"; }

run_commands() {
  local command
  : >printed
  # Without -r, read joins continued lines.
  # shellcheck disable=SC2162
  while read command; do
    command=${command/#.\/dev run /locksim }
    if [[ $command =~ ^(parallel )?locksim\  ]]; then runs "$command" && cat out >>printed; fi
  done <block
}

compare_output() {
  local line
  while read -r line; do
    [[ $line == ... ]] || mentions printed "$line" || fail "$page quotes what was not printed: $line"
  done < <(tr -s ' ' <block)
}

load_program() {
  local choice
  if grep -q '= recipe {' block; then
    choice='"lock": {"recipe": "'$1'"}'
  elif grep -q '= workload {' block; then
    choice='"lock": {"recipe": "set-nx-px"}, "workload": {"kind": "'$1'"}'
  else
    return 0
  fi
  cp block "$1"
  echo "{$choice, \"clients\": {\"work\": \"0..1s\"}}" >program.json
  loads program.json
}

# follow_block LANGUAGE LINE_BEFORE
follow_block() {
  local name=example.$1 pattern=$'`([a-z-]+\\.'$1$')`:$'
  if [[ $2 =~ $pattern ]]; then name=${BASH_REMATCH[1]}; fi
  case $1 in
    sh) run_commands ;;
    text) if [[ -e printed ]]; then compare_output; fi ;;
    json) cp block "$name" && loads "$name" ;;
    lua) load_program "$name" ;;
  esac
}

follow_page() {
  local line before="" inside=false language
  while IFS= read -r line; do
    if $inside && [[ $line == '```' ]]; then
      follow_block "$language" "$before"
      inside=false before=""
    elif $inside; then
      printf '%s\n' "$line" >>block
    elif [[ $line == '```'* ]]; then
      inside=true language=${line:3}
      : >block
    elif [[ -n $line ]]; then
      before=$line
    fi
  done <"$page"
}

anchors() { sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

follow_links() {
  local link file
  while read -r link; do
    file=$(dirname "$page")/${link%%#*}
    if [[ $link == '#'* ]]; then file=$page; fi
    [[ -e $file ]] || fail "$page links to $link, which does not exist"
    [[ $link != *'#'* ]] || grep -qxF -- "${link#*#}" <(anchors "$file") ||
      fail "$page links to $link, which is no heading"
  done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$page")
}

for page in "$repository"/*.md "$repository"/docs/*.md; do
  cd "$(mktemp -d -p "$scratch")"
  cp -r "$repository/scenarios" .
  follow_page
  follow_links
  echo "${page#"$repository"/}: done after $SECONDS s"
done
