PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
WITH_POSTGRES := $(if $(wildcard /usr/lib/postgresql/*/bin/initdb),.ci/with-postgres)

.PHONY: demo run test lint bench

demo: $(VENV)/.demo
	$(BIN)/pugbot demo

run: $(VENV)/.postgres
	$(BIN)/pugbot run

test: $(VENV)/.dev
	$(BIN)/python -m pytest -q -n auto --dist worksteal

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(WITH_POSTGRES) $(BIN)/python -m benchmarks

# One stamp for each extra, so that a target installs only what it needs.
$(VENV)/.%: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[$*]"
	touch $@
