#!/usr/bin/env bash
# Installs the system packages that the named needs lack, on Debian or Ubuntu, and says which.
# Usage: scripts/setup.sh NEED...   where a need is one of the cases below.
set -euo pipefail

packages=()
wants_google_chrome=false

has() { command -v "$1" >/dev/null; }
has_any() { for each in "$@"; do has "$each" && return; done; return 1; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
is_ubuntu() { grep -qsi ubuntu /etc/os-release; }

# Ubuntu has no headless shell, and its Chromium is a snap, which cannot see our temporary folder.
want_browser() { if is_ubuntu; then has google-chrome-stable || wants_google_chrome=true; else packages+=("$1"); fi; }

for need in "$@"; do
  case $need in
    compiler) has cc || packages+=(build-essential) ;;
    browser)
      [ -n "${MUNIVERSE_CHROME:-}" ] || has_any chromium-headless-shell chrome-headless-shell ||
        want_browser chromium-headless-shell
      # Only `fonts = "system"` uses these, as recordings of the first release do.
      [ -n "$(find /usr/share/fonts -name '*.ttf' -print -quit 2>/dev/null)" ] || packages+=(fonts-dejavu-core)
      ;;
    full-browser) has_any chromium google-chrome-stable || want_browser chromium ;;
    chromedriver) has chromium && has chromedriver || packages+=(chromium chromium-driver) ;;
    pip) python3 -m pip --version &>/dev/null || packages+=(python3-pip) ;;
    venv) python3 -c 'import ensurepip' &>/dev/null || packages+=(python3-venv) ;;
    ffmpeg) has ffmpeg || packages+=(ffmpeg) ;;
    egl) [ -d /usr/share/glvnd/egl_vendor.d ] || packages+=(libegl1 libegl-mesa0 libgl1-mesa-dri) ;;
    ip) PATH=$PATH:/usr/sbin has ip || packages+=(iproute2) ;;
    npm) has npm || packages+=(npm) ;;
    docker-engine)
      PATH=$PATH:/usr/sbin has dockerd || packages+=(docker.io)
      # Debian 13 has the client in a package of its own.
      has docker || ! apt-cache show docker-cli &>/dev/null || packages+=(docker-cli)
      has mmdebstrap || packages+=(mmdebstrap)
      ;;
    # `apt-get download` fetches the Debian games.
    apt-lists) ! has apt-get || apt-cache show libjs-of-ocaml-doc &>/dev/null || as_root apt-get update -qq ;;
    *) echo "unknown need: $need" >&2 && exit 2 ;;
  esac
done

$wants_google_chrome && packages+=(curl ca-certificates)
[ ${#packages[@]} = 0 ] && exit
if ! has apt-get; then
  echo "Please install this system's equivalents of the Debian packages: ${packages[*]}" >&2
  exit 1
fi

install() { as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }
echo "Installing with apt-get: ${packages[*]}"
as_root apt-get update -qq
install "${packages[@]}"
if $wants_google_chrome; then
  echo "Installing Google Chrome from dl.google.com"
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  curl -fsSL -o "$folder/chrome.deb" https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb
  install "$folder/chrome.deb"
fi
