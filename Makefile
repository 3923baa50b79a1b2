# Each target installs what it lacks, and says what that is.

GAME ?= OfflinexAsteroids-v0
BACKEND ?= local
MUNIVERSE := target/release/muniverse
WITH_DOCKER := scripts/with-docker.sh
IN_DOCKER := $(filter docker,$(BACKEND))

# The Python package in place, with the native module that was last built.
PLACE_NATIVE = install target/$(1)/libmuniverse_native.so bindings/python/muniverse/_native.abi3.so
OURS := $(CURDIR)/bindings/python
WITH_COMMAND = PATH="$(CURDIR)/target/debug:$$PATH"
HAVE_LINTERS := cargo fmt --version >/dev/null && cargo clippy --version >/dev/null || rustup component add rustfmt clippy
SIDE_BY_SIDE = $(MAKE) --no-print-directory --jobs=2

.PHONY: test build-tests prepare-tests run-tests fetch-games rust-tests python-tests gym-tests command-tests
.PHONY: compatibility-tests test-tf-agents test-learning test-install
.PHONY: demo lint quick-lint check-games catalogue survey bench bench-miniwob bench-view soak ppo wheel release python-release

demo: release
	@scripts/setup.sh pip $(if $(IN_DOCKER),,browser)
	$(if $(IN_DOCKER),$(WITH_DOCKER)) $(MUNIVERSE) run $(GAME) --backend $(BACKEND) --seed 1 --gif demo.gif
	@echo "The episode is in demo.gif"

# Clippy lints our crates as it builds them, which spares a second pass over their dependencies.
test: export RUSTC_WORKSPACE_WRAPPER := $(CURDIR)/scripts/clippy.sh
test:
	@scripts/setup.sh compiler
	@$(HAVE_LINTERS)
	@$(SIDE_BY_SIDE) build-tests prepare-tests
	target/debug/muniverse-codegen --check
	$(WITH_DOCKER) $(MAKE) --no-print-directory run-tests

build-tests:
	MAKEFLAGS= cargo build --locked --workspace --all-targets
	$(call PLACE_NATIVE,debug)

# One job, since its parts would contend for apt's lock.
prepare-tests:
	@MAKEFLAGS= make --no-print-directory quick-lint .venv/original/.installed .venv/old-gymnasium/.installed
	node --test tests/rules/*.test.js
	@scripts/setup.sh browser full-browser pip apt-lists ffmpeg egl
	$(WITH_DOCKER) true

run-tests:
	@$(SIDE_BY_SIDE) fetch-games rust-tests
	@$(SIDE_BY_SIDE) --output-sync python-tests gym-tests command-tests compatibility-tests

fetch-games:
	target/debug/muniverse fetch --all >/dev/null

rust-tests:
	MAKEFLAGS= cargo test --locked --workspace

python-tests:
	PYTHONPATH=$(OURS) .venv/bin/pytest bindings/python/tests --ignore-glob '*/test_gym*.py'

gym-tests:
	PYTHONPATH=$(OURS) .venv/bin/pytest bindings/python/tests/test_gym*.py

command-tests:
	$(WITH_COMMAND) PYTHONPATH=$(OURS) .venv/bin/pytest util/tests/python

compatibility-tests:
	PYTHONPATH=$(OURS) .venv/bin/python -m mypy.stubtest muniverse._native
	$(WITH_COMMAND) PYTHONPATH=.venv/original .venv/bin/pytest bindings/bind
	PYTHONPATH=$(OURS):.venv/old-gymnasium .venv/bin/pytest bindings/python/tests/test_gym*.py \
		-k 'registered or check_env_is_clean_with or (sync_vector_env and NEXT_STEP) or wrappers'

test-tf-agents: python-release .venv/tf-agents/.installed
	@scripts/setup.sh browser
	PYTHONPATH=$(OURS) .venv/tf-agents/bin/pytest bindings/python/tests_tf_agents

# Ray gets a network of its own, with nothing but loopback.
test-learning: python-release .venv/learn/.installed .venv/.installed
	@scripts/setup.sh browser npm ip
	$(MUNIVERSE) fetch TRexRunner-v0
	PYTHONPATH=$(OURS) RAY_USAGE_STATS_ENABLED=0 unshare --map-root-user --net sh -c \
		'PATH=$$PATH:/usr/sbin ip link set lo up && .venv/learn/bin/pytest bindings/python/tests_learning'

.PHONY: test-compatibility
test-compatibility: python-release .venv/.installed
	@scripts/setup.sh browser pip npm apt-lists
	PYTHONPATH=$(OURS) .venv/bin/python tests/compatibility/compare_builds.py $(GAMES)

test-install: wheel
	@scripts/setup.sh browser
	scripts/test-install.sh

ppo: python-release .venv/learn/.installed
	@scripts/setup.sh browser npm
	PYTHONPATH=$(OURS) .venv/learn/bin/python examples/train_ppo.py

wheel: .venv/.installed
	@scripts/setup.sh compiler
	.venv/bin/maturin build --release --out dist

lint: quick-lint
	cargo clippy --locked --workspace --all-targets -- --deny warnings

quick-lint: node_modules/.installed .venv/.installed
	@scripts/setup.sh compiler
	@$(HAVE_LINTERS)
	cargo fmt --all --check
	npx biome ci --error-on-warnings
	npx tsc
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

check-games: release
	@scripts/setup.sh browser pip npm apt-lists
	$(MUNIVERSE) check --all

catalogue:
	@scripts/setup.sh compiler
	cargo run --locked --package muniverse-codegen

survey:
	@scripts/setup.sh compiler browser pip npm apt-lists
	cargo run --locked --release --package muniverse-agents --example survey -- $(GAMES)
	@$(MAKE) --no-print-directory catalogue

bench: python-release .venv/.installed
	@scripts/setup.sh browser pip npm
	PYTHONPATH=$(OURS) $(WITH_DOCKER) .venv/bin/python bench/compare.py
	PYTHONPATH=$(OURS) .venv/bin/python bench/python_rows.py

bench-miniwob: python-release .venv/miniwob/.installed
	@scripts/setup.sh browser chromedriver pip npm
	PYTHONPATH=$(OURS) .venv/miniwob/bin/python bench/miniwob_rows.py

bench-view: python-release .venv/.installed
	@scripts/setup.sh browser
	PYTHONPATH=$(OURS) .venv/bin/python bench/view_rows.py

soak: release
	@scripts/setup.sh browser
	$(MUNIVERSE) soak

release:
	@scripts/setup.sh compiler
	cargo build --locked --release --bin muniverse

python-release:
	@scripts/setup.sh compiler
	cargo build --locked --release --workspace
	$(call PLACE_NATIVE,release)

node_modules/.installed: package-lock.json
	@scripts/setup.sh npm
	@echo "Installing Biome and TypeScript in node_modules/"
	npm ci --no-audit --no-fund
	@touch $@

.venv/.installed: requirements-dev.txt
	@scripts/setup.sh venv
	@echo "Installing the Python tools and libraries of $< in .venv/"
	python3 -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

# Kept apart, because it has the same import name as our own package.
.venv/original/.installed: bindings/bind/tests/requirements.txt .venv/.installed
	@echo "Installing the original μniverse's Python client in .venv/original/"
	.venv/bin/pip install --quiet --disable-pip-version-check --upgrade --target .venv/original --requirement $<
	@touch $@

# The release that RLlib pins.
.venv/old-gymnasium/.installed: .venv/.installed
	.venv/bin/pip install --quiet --disable-pip-version-check --upgrade --no-deps --target $(@D) gymnasium==1.2.2
	@touch $@

.venv/miniwob/.installed: bench/miniwob-requirements.txt
	@scripts/setup.sh venv
	@echo "Installing MiniWoB++ and Selenium in .venv/miniwob/"
	python3 -m venv .venv/miniwob
	.venv/miniwob/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

.venv/learn/.installed: examples/requirements.txt
	@scripts/setup.sh venv
	@echo "Installing PyTorch, Stable-Baselines3 and Ray, several gigabytes, in .venv/learn/"
	python3 -m venv .venv/learn
	.venv/learn/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

# TF-Agents pins a typing-extensions that is too old for Gymnasium.
.venv/tf-agents/.installed: bindings/python/tests_tf_agents/requirements.txt
	@scripts/setup.sh venv
	@echo "Installing TensorFlow and TF-Agents in .venv/tf-agents/"
	python3 -m venv .venv/tf-agents
	.venv/tf-agents/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@
