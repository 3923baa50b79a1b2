# Each target installs what it lacks, and says what that is.

GAME ?= OfflinexAsteroids-v0
BACKEND ?= local
MUNIVERSE := target/release/muniverse
WITH_DOCKER := scripts/with-docker.sh
IN_DOCKER := $(filter docker,$(BACKEND))

# Tests share the release profile's compiled dependencies; the file says how.
FOR_TESTS := --config .cargo/test.toml --locked --release --workspace
TEST_BUILD := $(CURDIR)/target/test/release

# The Python package in place, with the native module that was last built.
PLACE_NATIVE = install $(1)/libmuniverse_native.so bindings/python/muniverse/_native.abi3.so
OURS := $(CURDIR)/bindings/python
WITH_COMMAND = PATH="$(TEST_BUILD):$$PATH"
HAVE_LINTERS := cargo fmt --version >/dev/null && cargo clippy --version >/dev/null || rustup component add rustfmt clippy
SIDE_BY_SIDE = $(MAKE) --no-print-directory --jobs=2

.PHONY: test test-quick build-tests prepare-tests run-tests fetch-games node-tests rust-tests python-tests gym-tests
.PHONY: command-tests client-tests release-tests sb3-tests wheel-tests test-tf-agents test-learning test-install
.PHONY: demo lint quick-lint check-games catalogue reference survey references bench bench-miniwob bench-view soak ppo wheel release python-release

demo: release
	@scripts/setup.sh pip $(if $(IN_DOCKER),,browser)
	$(if $(IN_DOCKER),$(WITH_DOCKER)) $(MUNIVERSE) run $(GAME) --backend $(BACKEND) --seed 1 --gif demo.gif
	@echo "The episode is in demo.gif"

# Clippy lints our crates as it builds them, which spares a second pass over their dependencies.
test test-quick: export RUSTC_WORKSPACE_WRAPPER := $(CURDIR)/scripts/clippy.sh
test:
	@scripts/setup.sh compiler
	@$(HAVE_LINTERS)
	@$(SIDE_BY_SIDE) build-tests prepare-tests
	$(TEST_BUILD)/muniverse-codegen --check
	$(WITH_DOCKER) $(MAKE) --no-print-directory run-tests

# What needs no download, no Docker and little of the browser's time.
test-quick: .venv/.installed
	@scripts/setup.sh compiler browser npm
	@$(HAVE_LINTERS)
	@$(MAKE) --no-print-directory build-tests node-tests
	cargo test $(FOR_TESTS) --lib --test task --test manifests --test catalogue
	cargo test $(FOR_TESTS) --test engine -- api:: clock:: adapters:: input:: stored_formats::
	PYTHONPATH=$(OURS) .venv/bin/pytest --quiet bindings/python/tests/test_env.py

build-tests:
	MAKEFLAGS= cargo build $(FOR_TESTS) --all-targets
	$(call PLACE_NATIVE,$(TEST_BUILD))

# One job, since its parts would contend for apt's lock.
prepare-tests:
	@MAKEFLAGS= make --no-print-directory quick-lint node-tests \
		.venv/original/.installed .venv/oldest/.installed .venv/learn/.installed
	@scripts/setup.sh browser full-browser pip apt-lists ffmpeg egl
	$(WITH_DOCKER) true

run-tests:
	@$(SIDE_BY_SIDE) fetch-games rust-tests
	@$(SIDE_BY_SIDE) --output-sync release-tests wheel-tests python-tests gym-tests command-tests client-tests sb3-tests

fetch-games:
	$(TEST_BUILD)/muniverse fetch --all --games-dir tests/engines >/dev/null

node-tests:
	node --test tests/*/*.test.js

rust-tests:
	MAKEFLAGS= cargo test $(FOR_TESTS) --no-fail-fast

python-tests:
	PYTHONPATH=$(OURS) .venv/bin/pytest bindings/python/tests --ignore-glob '*/test_gym*.py'

gym-tests:
	PYTHONPATH=$(OURS) .venv/bin/pytest bindings/python/tests/test_gym*.py

command-tests:
	$(WITH_COMMAND) PYTHONPATH=$(OURS) .venv/bin/pytest util/tests/python tests/manual/test_pages.py

# The stubs, the original's client, and the oldest libraries that we support.
client-tests:
	PYTHONPATH=$(OURS) .venv/bin/python -m mypy.stubtest muniverse._native
	$(WITH_COMMAND) PYTHONPATH=.venv/original .venv/bin/pytest bindings/bind
	PYTHONPATH=$(OURS):.venv/oldest .venv/bin/pytest $(addprefix bindings/python/tests/test_,gym*.py ctf.py dm.py)

# What earlier releases stored and did.
release-tests:
	$(WITH_COMMAND) PYTHONPATH=$(OURS) .venv/bin/pytest tests/compatibility

sb3-tests:
	PYTHONPATH=$(OURS) .venv/learn/bin/pytest bindings/python/tests_learning/test_sb3.py -k 'not training_example'
	$(WITH_COMMAND) PYTHONPATH=$(OURS) .venv/learn/bin/pytest tests/manual/test_learning.py
	PYTHONPATH=$(OURS):.venv/oldest .venv/learn/bin/pytest bindings/python/tests_learning/test_sb3.py -k dummy_vec_env

wheel-tests:
	env -u RUSTC_WORKSPACE_WRAPPER MAKEFLAGS= make --no-print-directory wheel
	scripts/test-install.sh wheel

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
	cargo clippy $(FOR_TESTS) --all-targets -- --deny warnings

quick-lint: node_modules/.installed .venv/.installed
	@scripts/setup.sh compiler
	@$(HAVE_LINTERS)
	cargo fmt --all --check
	scripts/check-features.sh
	npx biome ci --error-on-warnings
	npx tsc
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	MYPYPATH=games/pyxel/shared .venv/bin/mypy --explicit-package-bases games

check-games: release
	@scripts/setup.sh browser pip npm apt-lists
	$(MUNIVERSE) check --all

catalogue:
	@scripts/setup.sh compiler
	cargo run --locked --release --package muniverse-codegen

reference: python-release .venv/.installed
	PATH="$(CURDIR)/target/release:$$PATH" PYTHONPATH=$(OURS) .venv/bin/python scripts/reference.py

survey:
	@scripts/setup.sh compiler browser pip npm apt-lists
	cargo run --locked --release --package muniverse-agents --example survey -- $(GAMES)
	@$(MAKE) --no-print-directory catalogue

references:
	@scripts/setup.sh compiler browser pip npm apt-lists
	cargo run --locked --release --package muniverse-agents --example references -- $(SUITE) $(GAMES)

bench: python-release .venv/.installed
	@scripts/setup.sh browser pip npm
	@scripts/setup.sh apt-lists
	PYTHONPATH=$(OURS) .venv/bin/python bench/training.py "$$(.venv/bin/python tests/compatibility/compare_builds.py --print-release)"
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
	$(MUNIVERSE) soak --steps 100000
	$(MUNIVERSE) soak --envs 8 --steps 100000 --resets 250 --kills 40

release:
	@scripts/setup.sh compiler
	cargo build --locked --release --bin muniverse

python-release:
	@scripts/setup.sh compiler
	cargo build --locked --release --workspace
	$(call PLACE_NATIVE,target/release)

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

# The oldest versions that the extras in pyproject.toml allow.
.venv/oldest/.installed: .venv/.installed
	.venv/bin/pip install --quiet --disable-pip-version-check --upgrade --no-deps --target $(@D) \
		gymnasium==1.2.2 pettingzoo==1.25.0 dm-env==1.6 stable-baselines3==2.7.0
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
	.venv/learn/bin/pip install --quiet --disable-pip-version-check --no-compile --requirement $<
	@touch $@

# TF-Agents pins a typing-extensions that is too old for Gymnasium.
.venv/tf-agents/.installed: bindings/python/tests_tf_agents/requirements.txt
	@scripts/setup.sh venv
	@echo "Installing TensorFlow and TF-Agents in .venv/tf-agents/"
	python3 -m venv .venv/tf-agents
	.venv/tf-agents/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@
