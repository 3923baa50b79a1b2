#!/usr/bin/env bash
# Installs the committed source in each way that a user might, outside the checkout, and plays a real game with each.
# Usage: scripts/test-install.sh [WAY...]   where a way is one of the functions below; all of them if none is given.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
# Dependencies are built once for all the ways, and for later runs.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} CARGO_PROFILE_DEV_DEBUG=false

example() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/README.md"; }
play() { "$@" run OfflinexAsteroids-v0 --seed 1 --steps 100 | grep 'in 100 steps'; }

cargo_install() {
  [ -x command/bin/muniverse ] || cargo install --quiet --locked --root command --git "file://$root" muniverse-util
  play command/bin/muniverse
}

dependent_crate() {
  cargo new --quiet player
  example rust >player/src/main.rs
  (cd player && cargo add --quiet muniverse --git "file://$root" && cargo run --quiet) | grep 'Obs(500×420×3)'
}

packaged_crates() {
  (cd "$root" && cargo package --quiet --workspace --no-verify --target-dir "$folder/packed")
  local patches=() crate
  for crate in packed/package/*.crate; do
    tar -xf "$crate"
    crate=$(basename "$crate" .crate)
    patches+=(--config "patch.crates-io.${crate%-*}.path='$folder/$crate'")
  done
  cargo install --quiet --debug --root packaged --path muniverse-util-* "${patches[@]}"
  play packaged/bin/muniverse
}

pip_install() {
  python3 -m venv --clear venv
  venv/bin/pip install --quiet --disable-pip-version-check gymnasium "$1"
  venv/bin/python -c "$(example python)"$'\nassert frames.shape == (8, 84, 84, 3) and frames.any()'
  play venv/bin/muniverse
}
wheel() { pip_install "file://$(ls -t "$root"/dist/*.whl | head -1)"; }
pip_from_git() { pip_install "git+file://$root"; }

# Only root runs Chrome without its sandbox, so root plays as nobody, from a copy of the game.
not_root() {
  cargo_install >/dev/null
  local as_user=(env "HOME=$folder/home" "MUNIVERSE_CACHE=$folder/home/cache") user
  mkdir home && "${as_user[@]}" command/bin/muniverse fetch OfflinexAsteroids-v0 >/dev/null
  user=$(id -u)
  if [ "$user" = 0 ]; then
    user=65534
    chmod a+rx . && chown -R $user home
    as_user+=(setpriv --reuid $user --regid $user --clear-groups)
  fi
  play "${as_user[@]}" command/bin/muniverse
  "${as_user[@]}" command/bin/muniverse run ProbeGl-v0 --steps 5 --sleep 1 &
  sleep 4
  local renderer
  renderer=$(pgrep --newest --uid $user --full -- --type=renderer)
  grep 'Seccomp:.2' "/proc/$renderer/status"
  [ "$(readlink "/proc/$renderer/ns/net")" != "$(readlink /proc/self/ns/net)" ]
  wait $!
}

[ $# -gt 0 ] || set -- cargo_install not_root dependent_crate packaged_crates wheel pip_from_git
for way in "$@"; do
  echo "Trying $way"
  $way
done
