# Each target first sets up what it needs in .venv.
#
#   PYTHON=python3.12   the interpreter to build .venv with
#   ARGS="..."          options for the daemon, the demo or the benchmarks
#   TESTS=tests.config  the tests to run
#   JOBS=1              how many processes run them

PYTHON ?= python3
TESTS ?= tests
JOBS ?= 2
BIN := .venv/bin

.PHONY: run test lowest lint demo bench clean FORCE
# Two pips must not write to .venv at once.
.NOTPARALLEL:

run: .venv/installed
	exec $(BIN)/twistd -n --pidfile= linbound $(ARGS)

test: .venv/installed-test
	$(BIN)/trial --jobs=$(JOBS) $(TESTS)

# The oldest dependencies that pyproject.toml allows must serve a match, metrics and PostgreSQL.
LOWEST_TESTS ?= tests.test_matches.MatchTests.test_kill_after_results tests.ops.metrics.test_probes \
	tests.store.test_postgresql.OpeningTests tests.cli.test_database.CopyTests.test_whole
LOWEST_INSTALL := $(BIN)/uv pip install --quiet --system-certs --python build/lowest
lowest: .venv/installed-test
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/lowest
	$(LOWEST_INSTALL) --resolution lowest-direct --editable '.[cluster]' 'hypothesis>=6.130'
	build/lowest/bin/trial --temp-directory=_trial_temp_lowest $(LOWEST_TESTS)

lint: .venv/installed-lint node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

demo: .venv/installed
	exec $(BIN)/linbound demo $(ARGS)

bench: .venv/installed-test
	exec $(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf .venv node_modules build dist *.egg-info _trial_temp* twisted/plugins/dropin.cache
	rm -rf .hypothesis .import_linter_cache .mypy_cache .ruff_cache
	find . -name __pycache__ -prune -exec rm -rf {} +

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

# A stamp is written only after pip succeeds, so a failed install is tried again.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
INSTALL_INPUTS := pyproject.toml setup.py .venv/pyvenv.cfg

.venv/installed: $(INSTALL_INPUTS)
	$(INSTALL) .
	@touch $@

.venv/installed-%: $(INSTALL_INPUTS)
	$(INSTALL) '.[$*]'
	@touch $@ .venv/installed

# .venv is made anew if it is half made, was moved, has lost its Python, or PYTHON asks for another.
VENV_IS_SOUND := test -x $(BIN)/python && grep -qsF "$$(pwd -P)/.venv/" $(BIN)/pip
ifneq ($(origin PYTHON),file)
VENV_IS_SOUND += && test "$$($(BIN)/python -VV)" = "$$("$(PYTHON)" -VV 2>&1)"
endif

.venv/pyvenv.cfg: FORCE
	@if $(VENV_IS_SOUND); then exit; fi; \
	stop() { printf '%s\n' "$$@" >&2; exit 1; }; \
	advice="Install Python 3.11 or later (Debian 12, Ubuntu 24.04: apt install python3 python3-venv), or name one: make PYTHON=python3.12"; \
	version=$$("$(PYTHON)" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null) \
		|| stop "Cannot run $(PYTHON)." "$$advice"; \
	"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| stop "$(PYTHON) is Python $$version, which is too old." "$$advice"; \
	"$(PYTHON)" -c 'import ensurepip, venv' 2>/dev/null \
		|| stop "$(PYTHON) lacks venv or ensurepip. On Debian and Ubuntu: apt install python$$version-venv"; \
	echo "Making .venv with Python $$version"; \
	"$(PYTHON)" -m venv --clear .venv
