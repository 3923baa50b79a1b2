#!/usr/bin/env bash
# Fails if the command or the wheel would build a dependency with other features than the tests do, and so build it
# and all that uses it a second time.
set -euo pipefail
crates() { cargo tree --locked --prefix none --format '{p} {f}' "$@" | sed 's/ (\*)//' | sort -u; }

tests=$(crates --workspace)
for package in muniverse-util muniverse-python; do
  others=$(comm -13 <(echo "$tests") <(crates --package $package --edges normal,build))
  if [ -n "$others" ]; then
    printf '%s has fewer features than the tests of these; add them in util/Cargo.toml:\n%s\n' $package "$others" >&2
    exit 1
  fi
done
