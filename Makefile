PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench accuracy schemas docs

$(BIN)/reason: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

demo: $(BIN)/reason
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh fixtures/demo/run.sh

# Tests start hundreds of processes, so they are worth compiling for.
test: lint
	$(BIN)/python -m compileall -q reason contracts resolvers sessions
	$(BIN)/pytest -q -n auto --junitxml=build/junit.xml

lint: $(BIN)/reason
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Times what users get: a compiled install of the wheel, with nothing else in its environment.
bench:
	command -v opa || test -x build/opa/bin/opa || micromamba create -q -y -p build/opa -c conda-forge opa
	$(PYTHON) -m venv build/bench
	build/bench/bin/pip install --quiet '.[tables]'
	$(PYTHON) -m venv build/peers
	build/peers/bin/pip install --quiet duckdb 'pandera[pandas,polars]' pointblank importlib-resources
	build/bench/bin/python -m tests.benchmarks.large_tables build/peers/bin/python $(ARGS)
	PATH="$$PATH:$(CURDIR)/build/opa/bin" build/bench/bin/python -m tests.benchmarks.speed $(ARGS)
	build/bench/bin/python -m tests.benchmarks.sessions
	build/bench/bin/pip install --quiet jsonschema pytest
	build/bench/bin/python -m tests.benchmarks.interfaces
	build/bench/bin/python -m tests.benchmarks.gating
	build/bench/bin/python -m tests.benchmarks.load
	PATH="$$PATH:$(CURDIR)/build/opa/bin" build/bench/bin/python -m tests.benchmarks.serving

accuracy: $(BIN)/reason
	$(BIN)/python -m tests.benchmarks.accuracy $(ARGS)

schemas: $(BIN)/reason
	$(BIN)/python -m reason_contracts.schemas schemas

docs: $(BIN)/reason
	$(BIN)/python docs/make_commands.py
