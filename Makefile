PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: install demo demo-web test lint bench bench-briefly soak fuzz catalogues guesses

install: $(VENV)/.has-product

demo: $(VENV)/.has-product
	@$(BIN)/ketchup demo

demo-web: $(VENV)/.has-product
	@$(BIN)/ketchup demo --web

test: $(VENV)/.has-test
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks.run

# Runs each benchmark and training script for a moment, so that none can break unseen. It changes no file.
bench-briefly: $(VENV)/.has-bench
	for name in run breadth shapes idle schedule quick_games coach train_hard_bot train_chances train_guesses; do \
		BRIEFLY=1 $(BIN)/python -m benchmarks.$$name || exit 1; \
	done

soak: $(VENV)/.has-test
	$(BIN)/python -m benchmarks.soak.planting
	$(BIN)/python -m benchmarks.soak
	$(BIN)/python -m benchmarks.soak --database postgres --seed 2

# Brings each language's messages.po up to date with the templates, and starts one where there is none.
catalogues: $(VENV)/.has-product
	$(BIN)/python -m ketchup_pbem.outgoing.catalogues

# Trains the guesses anew, after a change to a language's requests.txt or to its commands.
guesses: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks.train_guesses

FUZZ_SECONDS ?= 3600
fuzz: $(VENV)/.has-test
	FUZZ_SECONDS=$(FUZZ_SECONDS) $(BIN)/pytest -q -s tests/incoming/test_fuzz.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "This needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

EXTRAS_test = [postgres,oauth,test]
EXTRAS_lint = [postgres,lint]
EXTRAS_bench = [postgres,test,bench]

$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.$(EXTRAS_$*)'
	@touch $@
