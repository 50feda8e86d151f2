# Needs only Python 3.11 or later. To choose one: make run PYTHON=python3.13
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint docs

run: $(VENV)/.for-running
	@$(BIN)/briefd run sample-brief --home .

test: $(VENV)/.for-developing
	@$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n 4 $(PYTEST_FLAGS)

lint: $(VENV)/.for-developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.for-developing
	$(BIN)/python -m tests.support.reference

$(VENV)/.for-running: pyproject.toml | $(BIN)/pip
	@echo "Installing briefd and its embedded model runtime into $(VENV). This takes a minute or two."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[local]"
	@touch $@

$(VENV)/.for-developing: pyproject.toml | $(BIN)/pip
	@echo "Installing briefd and its development tools into $(VENV). This takes a minute or two."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[local,cluster,dev]"
	@touch $@ $(VENV)/.for-running

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "briefd needs Python 3.11 or later, which $(PYTHON) is not. Name one: make PYTHON=python3.13" >&2; \
		exit 1; }
	$(PYTHON) -m venv $(VENV)
