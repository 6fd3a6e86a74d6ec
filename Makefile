# Each target makes its own environment in this folder, and none touches your own games or database.
PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --dist worksteal

.PHONY: demo app test test-all bench generated pictures

demo: .venv/.run
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh samples/demo.sh

# The app for one phone, as a static site. Only this needs Node.
app: .venv/.run
	$(BIN)/python -m spades_log.web.app.build dist/app

# What to run before a commit.
test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m compileall -q spades_log
	$(PYTEST) -m "not slow"

# Adds the browser, install, kill, fuzz and statistical tests.
test-all: test
	$(PYTEST) -m slow

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ONLY)

# The files that are written from the code. A test fails when one is stale.
generated: .venv/.dev
	$(BIN)/python -m tests.generated

# The manual's pictures. It needs Chromium.
pictures: .venv/.dev
	$(BIN)/python -m tests.pictures

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[$*]'
	@touch $@
