PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-code test-browser lint docs

run: .venv/.example
	$(BIN)/bli app

# Side by side, since the browser's tests mostly wait.
test: .venv/.checks
	$(MAKE) --jobs=2 --keep-going test-code test-browser

test-code: .venv/.checks
	$(BIN)/pytest -q --ignore=tests/browser

test-browser: .venv/.checks
	$(BIN)/pytest -q tests/browser

lint: .venv/.checks
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

docs: .venv/.app
	$(BIN)/python -m tools.api_reference

.venv/.app: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import platform, sys; sys.exit(sys.version_info >= (3, 15) and (sys.platform, platform.machine()) == ("darwin", "x86_64") and "An Intel Mac needs Python 3.14 or earlier: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/.example: .venv/.app
	$(BIN)/python -c 'from bli_app.server.runs import save_example; save_example()'
	touch $@

.venv/.checks: .venv/.app tests/requirements.txt
	$(BIN)/python -m pip install --quiet -r tests/requirements.txt
	touch $@
