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

example() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$root/$2"; }
play() { "$@" run OfflinexAsteroids-v0 --seed 1 --steps 100 | grep 'in 100 steps'; }

cargo_install() {
  [ -x command/bin/muniverse ] || cargo install --quiet --locked --root command --git "file://$root" muniverse-util
  play command/bin/muniverse
}

dependent_crate() {
  cargo new --quiet player
  example rust docs/rust.md >player/src/main.rs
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

# Root hands a new home to nobody, since only other users get Chrome's sandbox.
as_user() {
  local drop=()
  mkdir -p home
  if [ "$(id -u)" = 0 ]; then
    chmod a+rx . && chown -R 65534 home
    drop=("$(command -v setpriv)" --reuid 65534 --regid 65534 --clear-groups)
  fi
  env -u XDG_CACHE_HOME -u MUNIVERSE_CACHE "HOME=$folder/home" "${drop[@]}" "$@"
}

# The README's example, with an empty cache, a virtual environment that is not activated, and no Python on PATH.
pip_install() {
  rm -rf home bare-path
  # Root's own Python may be in a folder that others cannot enter.
  PATH=/usr/bin:$PATH python3 -m venv --clear --without-pip venv
  python3 -m pip --python venv/bin/python install --quiet --disable-pip-version-check "muniverse-rs[gymnasium] @ $1"
  mkdir bare-path
  find /usr/bin/ -mindepth 1 -maxdepth 1 ! -name 'python*' ! -name 'pip*' -exec ln -s -t bare-path {} +
  local bare=(as_user /usr/bin/env "PATH=$folder/bare-path")
  "${bare[@]}" venv/bin/python -c "$(example python README.md)"$'\nassert frames.shape == (8, 84, 84, 3) and frames.any()'
  play "${bare[@]}" venv/bin/muniverse
}
wheel() { pip_install "file://$(ls -t "$root"/dist/*.whl | head -1)"; }
pip_from_git() { pip_install "git+file://$root"; }

not_root() {
  cargo_install >/dev/null
  rm -rf home && MUNIVERSE_CACHE=$folder/home/.cache/muniverse command/bin/muniverse fetch OfflinexAsteroids-v0 >/dev/null
  play as_user command/bin/muniverse
  as_user command/bin/muniverse run ProbeGl-v0 --steps 5 --sleep 1 &
  sleep 4
  local renderer
  renderer=$(pgrep --newest --uid "$(stat -c %u home)" --full -- --type=renderer)
  grep 'Seccomp:.2' "/proc/$renderer/status"
  [ "$(readlink "/proc/$renderer/ns/net")" != "$(readlink /proc/self/ns/net)" ]
  wait $!
}

[ $# -gt 0 ] || set -- cargo_install not_root dependent_crate packaged_crates wheel pip_from_git
for way in "$@"; do
  echo "Trying $way"
  $way
done
