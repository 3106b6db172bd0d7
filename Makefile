BIN := .venv/bin
NODE_BIN := clients/typescript/node_modules/.bin

# Each worker has its own PostgreSQL and Redis, and takes whole files in order, so that tests share
# their fixtures and the long benchmark test starts early. ARGS=-n0 uses no workers.
PARALLEL := -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
# ARGS may select tests from only one of two runs. pytest exits with 5 if it selects none.
OR_NONE_SELECTED := $(if $(ARGS),|| [ $$? = 5 ])

.PHONY: demo install install-node test test-slow test-cluster faults soak check clients bench lock

demo: install
	@exec $(BIN)/feedsite up --demo $(ARGS)

install:
	@scripts/install-system $(NEEDS)
	@scripts/install-python

install-node:
	@scripts/install-node

test: install
	$(BIN)/pytest $(PARALLEL) $(ARGS)

test-slow: install install-node
	@scripts/install-system radosgw ceph-mon ceph-osd 2>/dev/null || echo "Ceph, the tests' S3 server, cannot be installed here."
	@scripts/install-system chromium 2>/dev/null || echo "Chromium, the tests' browser, cannot be installed here."
	@scripts/install-system pgbouncer curl jq openssl wrk nginx
	$(BIN)/pytest $(PARALLEL) -m 'slow and not serial' -rfEs $(ARGS) $(OR_NONE_SELECTED)
	$(BIN)/pytest -m 'slow and serial' -rfEs $(ARGS) $(OR_NONE_SELECTED)

# The tests that depend on what Redis holds, or on how it is reached.
CLUSTER_TESTS := $(addprefix tests/, api feeds machine moderation transfer \
	core/test_cache.py core/test_cache_cluster.py discovery/test_for_you.py discovery/test_suggestions.py \
	notifications/test_inbox.py notifications/test_stream.py notifications/test_stream_cluster.py \
	ops/test_clear_redis.py ranking/test_stores.py)

test-cluster: install
	$(BIN)/pytest $(PARALLEL) --cluster $(or $(ARGS),$(CLUSTER_TESTS))

faults: install
	$(BIN)/pytest -m faults tests/faults $(ARGS)

soak: install
	$(BIN)/pytest -m faults tests/faults/soak/test_soak.py -s -q --tb=short -o verbosity_assertions=2 --operations 1000000 $(ARGS)

check: install install-node
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	DATABASE_URL= $(BIN)/feedsite makemigrations --check --dry-run
	$(NODE_BIN)/biome check --error-on-warnings
	scripts/build-typescript-client --check
	$(NODE_BIN)/tsc --project clients/typescript/test

clients: install install-node
	DATABASE_URL= $(BIN)/feedsite spectacular --format openapi-json | $(BIN)/python clients/python/generate.py
	scripts/build-typescript-client

bench: NEEDS := wrk
bench: install install-node
	$(BIN)/python -m benchmarks $(if $(PEERS),--peers $(PEERS)) $(if $(GRAPHS),--graphs $(GRAPHS)) $(ARGS)

# Keeps the present pins where it can. ARGS=--upgrade upgrades them all.
COMPILE := $(BIN)/uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-annotate --custom-compile-command "make lock" $(ARGS)

lock:
	@test -x $(BIN)/uv || { $(MAKE) install && $(BIN)/python -m pip install --quiet uv; }
	$(COMPILE) --output-file requirements.txt
	$(COMPILE) --extra dev --constraint requirements.txt --output-file requirements-dev.txt
