PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
NO_R := Some races need R with glmnet and leaps, and are left out. On Debian or Ubuntu, run \
'apt install r-cran-glmnet r-cran-leaps'. Elsewhere, install R, and in it run \
install.packages(c('glmnet', 'leaps')).

.PHONY: book test lint bench serve lab

book: $(READY)
	$(BIN)/linbook build

# A worker to a core, each on one thread. Stealing keeps together the tests that share a fixture.
# The library is compiled first, for the many programs that the tests start.
test: $(READY)
	$(BIN)/python -m compileall -q lib
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal $(ARGS)

lint: $(READY) node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

# The peers get an environment of their own, so that the book is never tested beside them.
bench: .venv-bench/.ready
	@Rscript -e 'library(glmnet); library(leaps)' >/dev/null 2>&1 || echo "$(NO_R)"
	.venv-bench/bin/python -m benchmarks $(ARGS)

.venv-bench/.ready: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --constraint requirements.txt --editable '.[bench]'
	touch $@

serve lab: $(READY)
	$(BIN)/linbook $@

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "linbook needs Python 3.11 or later. Name one with, say: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
