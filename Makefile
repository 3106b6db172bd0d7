BIN := .venv/bin

# Each worker has its own PostgreSQL and Redis, and takes whole files in order, so that tests share
# their fixtures and the long benchmark test starts early. ARGS=-n0 uses no workers.
PARALLEL := -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
# ARGS may select tests from only one of two runs. pytest exits with 5 if it selects none.
OR_NONE_SELECTED := $(if $(ARGS),|| [ $$? = 5 ])

.PHONY: demo install test test-slow test-cluster faults check bench lock

demo: install
	@exec $(BIN)/feedsite up --demo $(ARGS)

install:
	@scripts/install-system $(NEEDS)
	@scripts/install-python

test: install
	$(BIN)/pytest $(PARALLEL) $(ARGS)

test-slow: install
	@scripts/install-system radosgw ceph-mon ceph-osd 2>/dev/null || echo "Ceph, the tests' S3 server, cannot be installed here."
	@scripts/install-system chromium 2>/dev/null || echo "Chromium, the tests' browser, cannot be installed here."
	@scripts/install-system pgbouncer curl jq openssl wrk
	$(BIN)/pytest $(PARALLEL) -m 'slow and not serial' -rfEs $(ARGS) $(OR_NONE_SELECTED)
	$(BIN)/pytest -m 'slow and serial' -rfEs $(ARGS) $(OR_NONE_SELECTED)

test-cluster: install
	$(BIN)/pytest $(PARALLEL) --cluster $(or $(ARGS),tests/api tests/feeds tests/machine tests/moderation tests/transfer)

faults: install
	$(BIN)/pytest -m faults tests/faults $(ARGS)

check: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	DATABASE_URL= $(BIN)/feedsite makemigrations --check --dry-run

bench: NEEDS := wrk
bench: install
	$(BIN)/python -m benchmarks $(if $(PEERS),--peers $(PEERS)) $(if $(GRAPHS),--graphs $(GRAPHS)) $(ARGS)

# Keeps the present pins where it can. ARGS=--upgrade upgrades them all.
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make lock" $(ARGS)

lock:
	@test -x $(BIN)/uv || { $(MAKE) install && $(BIN)/python -m pip install --quiet uv; }
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --extra dev --constraint requirements.txt --output-file requirements-dev.txt
