# `make demo` and `make test` need only Python 3.11 or later. They set up .venv by themselves.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
DEMO := build/demo
ALONE := build/alone

.PHONY: demo test lint fixtures

# Pass the walk's own options as in: make demo ARGS="gnss_log.txt --provider NLP"
demo: $(VENV)/installed
	@rm -rf $(DEMO) && mkdir -p $(DEMO) && cp fixtures/gps/walk.py $(DEMO)/ && touch $(DEMO)/pyproject.toml
	@printf '\n== Before\n' && "$(BIN)/python" $(DEMO)/walk.py $(ARGS)
	@printf '\n== uncertlint check\n' && cd $(DEMO) && "$(BIN)/uncertlint" check --exit-zero walk.py
	@printf '\n== uncertlint fix\n' && cd $(DEMO) && "$(BIN)/uncertlint" fix walk.py
	@printf '\n== After\n' && "$(BIN)/python" $(DEMO)/walk.py $(ARGS)

test: $(VENV)/installed-dev
	"$(BIN)/python" -m pytest -n auto $(ARGS)

lint: $(VENV)/installed-dev
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

# Writes each fixtures/*/NAME_after.py again from its NAME.py. That is fixed alone, as its study is no part of the program.
fixtures: $(VENV)/installed
	@rm -rf $(ALONE) && mkdir -p $(ALONE) && touch $(ALONE)/pyproject.toml
	@set -e; for after in fixtures/*/*_after.py; do \
		cp $${after%_after.py}.py $(ALONE)/program.py; \
		"$(BIN)/uncertlint" fix --quiet $(ALONE)/program.py; \
		mv $(ALONE)/program.py $$after; \
	done

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@ $(VENV)/installed
