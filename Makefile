# Each target installs what it lacks, and says what that is.

GAME ?= OfflinexAsteroids-v0
BACKEND ?= local
MUNIVERSE := target/release/muniverse
WITH_DOCKER := scripts/with-docker.sh
IN_DOCKER := $(filter docker,$(BACKEND))

.PHONY: demo test run-tests lint bench soak release

demo: release
	@scripts/setup.sh pip $(if $(IN_DOCKER),,browser)
	$(if $(IN_DOCKER),$(WITH_DOCKER)) $(MUNIVERSE) run $(GAME) --backend $(BACKEND) --seed 1 --gif demo.gif
	@echo "The episode is in demo.gif"

test: lint .venv/original/.installed
	@scripts/setup.sh browser full-browser pip apt-lists ffmpeg
	cargo run --locked --quiet --bin muniverse -- fetch --all
	$(WITH_DOCKER) $(MAKE) --no-print-directory run-tests

run-tests:
	cargo test --locked --workspace
	PYTHONPATH=.venv/original PATH="$(CURDIR)/target/debug:$$PATH" .venv/bin/pytest -rs bindings/bind

lint: node_modules/.installed .venv/.installed
	@scripts/setup.sh compiler
	@cargo fmt --version >/dev/null && cargo clippy --version >/dev/null || rustup component add rustfmt clippy
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	npx biome ci --error-on-warnings
	npx tsc
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

bench: release .venv/.installed
	@scripts/setup.sh browser
	$(WITH_DOCKER) .venv/bin/python bench/compare.py

soak: release
	@scripts/setup.sh browser
	$(MUNIVERSE) soak

release:
	@scripts/setup.sh compiler
	cargo build --locked --release --bin muniverse

node_modules/.installed: package-lock.json
	@scripts/setup.sh npm
	@echo "Installing Biome and TypeScript in node_modules/"
	npm ci --no-audit --no-fund
	@touch $@

.venv/.installed: requirements-dev.txt
	@scripts/setup.sh venv
	@echo "Installing Ruff, mypy, pytest and Playwright in .venv/"
	python3 -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

# Kept apart, because it has the same import name as our own package.
.venv/original/.installed: bindings/bind/tests/requirements.txt .venv/.installed
	@echo "Installing the original μniverse's Python client in .venv/original/"
	.venv/bin/pip install --quiet --disable-pip-version-check --upgrade --target .venv/original --requirement $<
	@touch $@
