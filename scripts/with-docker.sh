#!/usr/bin/env bash
# Runs a command with a Docker engine: the user's if one answers, or else, as root on Debian, a private
# one that lasts as long as the command. With neither, it says so and runs the command anyway, except in CI.
set -euo pipefail

if docker version &>/dev/null; then exec "$@"; fi
if [ "$(id -u)" != 0 ] || ! grep -qs '^ID=debian' /etc/os-release; then
  echo "No Docker engine answers, and only root on Debian can start a private one." >&2
  if [ -n "${CI:-}" ]; then exit 1; fi
  exec "$@"
fi

"$(dirname "$0")/setup.sh" docker-engine
# Its images are kept between runs.
folder=${XDG_CACHE_HOME:-$HOME/.cache}/muniverse-engine
mkdir -p "$folder"
exec 9>"$folder/lock"
flock 9
echo "Starting a private Docker engine in $folder" >&2
export DOCKER_HOST="unix://$folder/docker.sock"
rm -f "$folder/pid"
# It leaves the machine's network as it is, so builds use the host's.
PATH=$PATH:/usr/sbin dockerd --host "$DOCKER_HOST" --data-root "$folder/data" --exec-root "$folder/exec" --pidfile "$folder/pid" \
  --bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false &>"$folder/log" 9>&- &
engine=$!
trap 'kill "$engine" && wait "$engine" || true' EXIT
for _ in $(seq 300); do docker version &>/dev/null && break || sleep 0.2; done
docker version >/dev/null || { tail "$folder/log" >&2 && exit 1; }

# Made from the machine's own Debian mirror, so that no image registry is needed.
if ! docker image inspect debian:bookworm-slim &>/dev/null; then
  echo "Making the base image debian:bookworm-slim with mmdebstrap" >&2
  sources=/etc/apt/sources.list.d/debian.sources
  if [ -f $sources ] && grep -qs bookworm $sources; then mirror=("$sources"); else mirror=(); fi
  mmdebstrap --quiet --variant=minbase bookworm "$folder/base.tar" "${mirror[@]}"
  docker import "$folder/base.tar" debian:bookworm-slim >/dev/null
  rm "$folder/base.tar"
fi
"$@" 9>&-
