# Every target does its own set-up. docs/development.md says what it needs: mainly Python 3.11 or later and git.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# The tests often wait for another process, so three workers keep two cores busy.
PYTEST := $(BIN)/pytest --numprocesses 3 --durations 10
# `make test` leaves the slow tests out, unless ARGS chooses the tests by a path or by -k.
SELECTION := $(if $(findstring tests,$(ARGS))$(filter -k%,$(ARGS)),,-m "not slow")

.PHONY: run test test-all before-pytest lint lint-python lint-web vitest bench chaos chaos-long app browser tools s3 constraints

run: app
	$(BIN)/askrelay serve $(ARGS)

test: before-pytest
	$(PYTEST) --dist worksteal --ignore tests/slow $(SELECTION) $(ARGS)

# Each file of the second run stays on one worker, since the tests of a file share a deployment or one long run.
# It has only two workers, since those tests start many processes and depend on real timeouts.
# A worker that has hung and ended is not replaced, since the new one would run the same test again.
test-all: before-pytest tools
	$(PYTEST) --dist worksteal --ignore tests/slow --ignore tests/system
	$(PYTEST) --numprocesses 2 --max-worker-restart 0 --dist loadfile --no-loadscope-reorder tests/slow tests/system

before-pytest: .venv/.dev
	$(MAKE) --no-print-directory --jobs 3 browser lint vitest

lint: lint-python lint-web

lint-python: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python scripts/settings_page.py --check

# These two wait for `app`, so that only one of the three installs the npm packages.
lint-web: .venv/.dev app
	$(BIN)/python scripts/web.py run check
	$(BIN)/python scripts/api_types.py --check

vitest: app
	$(BIN)/python scripts/web.py test

bench: .venv/.dev app browser s3
	PYTHONPATH=tests $(BIN)/python bench/run.py $(ARGS)

chaos: .venv/.dev app s3
	PYTHONPATH=tests $(BIN)/python chaos/run.py $(ARGS)

chaos-long: .venv/.dev app s3
	PYTHONPATH=tests $(BIN)/python chaos/long.py $(ARGS)

app: .venv/.run
	$(BIN)/python scripts/web.py

browser: .venv/.dev
	$(BIN)/python scripts/browser.py

tools: .venv/.dev
	$(BIN)/python scripts/tools.py

s3: .venv/.dev
	$(BIN)/python scripts/tools.py --only-s3

# Pins the newest versions that pyproject.toml allows, and of the frameworks that the examples are tested on.
constraints: .venv/.dev
	$(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --extra dev \
		--no-annotate --no-header --output-file constraints.txt pyproject.toml
	for names in tests/slow/frameworks/*.in; do $(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 \
		--no-annotate --no-header --output-file $${names%.in}.txt $$names clients/python/pyproject.toml || exit; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing askrelay into .venv, and building its web app."
	$(PIP) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	@touch .venv/.run $@
