#!/usr/bin/env bash
# The check of the layers can fail, for each of its rules.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# tree STATUS FILE:HEADER...: checks a tree that has just these includes.
tree() {
  local pair
  rm -rf root
  mkdir -p root/{sim,models,reports,analysis,cli}
  for pair in "${@:2}"; do
    mkdir -p "root/$(dirname "${pair%:*}")"
    echo "#include \"${pair#*:}\"" >>"root/${pair%:*}"
  done
  exits "$1" "$repository/.ci/check-layers" root
}

tree 0 cli/a.cpp:cli/io/b.hpp cli/io/b.hpp:reports/c.hpp reports/c.hpp:models/trace/record.hpp
tree 1 cli/a.cpp:cli/io/b.hpp cli/io/b.cpp:cli/a.hpp
shows err "cli/io"
tree 1 models/a.cpp:models/x/b.hpp models/x/b.cpp:models/y/c.hpp models/y/c.cpp:models/a.hpp
tree 1 sim/a.cpp:models/errors.hpp
shows out "sim/a.cpp includes models/errors.hpp, but the engine knows only itself"
for pair in sim/a.cpp:b.hpp models/a.cpp:reports/b.hpp models/a.cpp:sim/search.hpp \
  reports/html/a.cpp:models/world/model.hpp analysis/a.cpp:cli/b.hpp cli/a.cpp:sim/check.hpp; do
  tree 1 "$pair"
done
