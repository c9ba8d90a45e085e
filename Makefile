PYTHON ?= python3
BIN := .venv/bin
CHECK_PYTHON_VERSION := import sys; sys.version_info >= (3, 15) or sys.exit( \
	"siftlab needs Python 3.15 or later, and this is %d.%d. Name another: make PYTHON=python3.15" % sys.version_info[:2])

# One line of progress. Snakemake's job-by-job text goes to a log, whose end is shown if the run fails.
LOG := .snakemake/make.log
snakemake = mkdir -p .snakemake && echo "Running; Snakemake's messages go to $(LOG)" && \
	{ SIFTLAB_PROGRESS=1 $(BIN)/snakemake --cores all $(1) 2> $(LOG) || { tail -n 3 $(LOG); exit 1; }; }

.PHONY: all quick test lint bench findings api lock

all: .venv/installed
	@$(call snakemake)

quick: .venv/installed
	@$(call snakemake,--configfile workflow/quick.yaml)

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --dist loadfile
	NUMBA_DISABLE_JIT=1 $(BIN)/pytest --quiet --numprocesses auto -m kernel
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=.bounds_cache $(BIN)/pytest --quiet --numprocesses auto --dist loadfile -m kernel

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks

findings: .venv/installed
	$(BIN)/snakemake --cores all findings

api: .venv/installed
	$(BIN)/python docs/make_api.py

lock:
	$(BIN)/uv pip compile --quiet --universal --upgrade --python-version 3.15 --extra offline --extra dev \
		--no-header --no-annotate pyproject.toml --output-file requirements.lock

.venv/installed: pyproject.toml requirements.lock
	@$(BIN)/python -c '$(CHECK_PYTHON_VERSION)' 2>/dev/null || { $(PYTHON) -c '$(CHECK_PYTHON_VERSION)' && $(PYTHON) -m venv --clear .venv; }
	test -x $(BIN)/uv || { $(BIN)/python -m ensurepip >/dev/null && $(BIN)/python -m pip install --quiet uv; }
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv --requirement requirements.lock --editable .
	touch $@
