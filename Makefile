PYTHON ?= python3
BIN := .venv/bin
# Two processes share the files. BLAS's idle threads spin, and would slow the other one.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses=2 --dist=loadfile

.PHONY: run test test-code test-browser test-quick lint docs

run: .venv/.example
	$(BIN)/bli app

test: .venv/.checks
	$(MAKE) --keep-going test-code test-browser

test-code: .venv/.checks
	$(PYTEST) --ignore=tests/browser

test-browser: .venv/.checks
	$(PYTEST) tests/browser

# Something of every layer, in about a minute. The pages are drawn without a browser.
test-quick: .venv/.checks
	$(PYTEST) -k "not test_every_page or open" \
	  tests/core/test_kernels.py tests/core/test_frank_wolfe.py tests/core/test_protocols.py \
	  tests/inputs/test_vector_files.py tests/inputs/test_dictionary_files.py \
	  tests/test_round_trips.py tests/methods/test_every_method.py \
	  tests/analysis/test_asymmetry_and_errors.py tests/lexicon/test_decisions.py \
	  tests/sweeps/test_grids.py tests/storage/test_run_exchange.py \
	  tests/server/test_admission.py tests/test_command_line.py tests/test_every_page.py \
	  tests/test_api_reference.py tests/test_doc_links.py

lint: .venv/.checks
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

docs: .venv/.app
	$(BIN)/python -m docs.api_reference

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
