#!/usr/bin/env bash
# Installs the wheel in dist/, and then the committed source by its git URL, each in a fresh virtual
# environment outside the checkout, and plays a real game with each.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

example=$(sed -n '/^```python$/,/^```$/{/^```/!p}' "$root/README.md")
for source in "file://$(ls -t "$root"/dist/*.whl | head -1)" "git+file://$root"; do
  echo "Installing $source"
  python3 -m venv --clear venv
  venv/bin/pip install --quiet --disable-pip-version-check gymnasium "$source"
  venv/bin/python -c "$example"$'\nassert frames.shape == (8, 84, 84, 3) and frames.any()'
  venv/bin/muniverse run OfflinexAsteroids-v0 --seed 1
done
