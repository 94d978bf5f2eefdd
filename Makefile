PYTHON ?= python3
BIN := .venv/bin

.PHONY: try test test-crashes test-breaks lint docs snapshots test-model test-install test-slack bench bench-quality bench-autogen

## Work a short list on the embedded model.
try: .venv/installed
	$(BIN)/crows give --yes examples/book-club.md

test: .venv/installed-dev
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist worksteal

## The crash simulation at length: SEEDS=10000, or a range such as SEEDS=200-399, and PROCESSES=2.
test-crashes: .venv/installed-dev
	$(BIN)/python -m tests.simulation $(SEEDS) $(if $(PROCESSES),--processes $(PROCESSES))

## Break rules of the product one at a time, in memory, and see that the simulation fails for each.
test-breaks: .venv/installed-dev
	$(BIN)/python -m tests.simulation --breaks $(SEEDS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

## Rewrite the generated parts of PERSONAS.md and EVENTS.md, the avatars and the manifests.
docs: .venv/installed-dev
	$(BIN)/python -m tests.reference

## Rewrite tests/snapshots after a change to a prompt or a post. Read the diff.
snapshots: .venv/installed-dev
	CROWS_REWRITE_SNAPSHOTS=1 $(BIN)/python -m pytest -q tests/snapshots

## Downloads the embedded model, and takes several minutes.
test-model: .venv/installed-dev
	$(BIN)/python -m pytest -q -s -m real_model

## Installs crows from a wheel and from git into new environments, so it needs the package index.
test-install: .venv/installed-dev
	$(BIN)/python -m pytest -q -m install

## The installed `crows run` against local-slack, in a network namespace. It needs Linux on x86_64, npm and unshare.
test-slack: .venv/installed-dev
	$(BIN)/python -m tests.local_slack -q --maxfail 3 $(ARGS)

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.lists

## The flock beside its own model on public tasks, on the model that is set up. Its judge has an environment of its own.
bench-quality:
	@test -n "$(DATA)" || { echo "Name the folder that holds the tasks: make bench-quality DATA=folder"; exit 2; }
	$(PYTHON) -m venv .venv-quality
	.venv-quality/bin/pip install -q --disable-pip-version-check -e . 'if-verifiable==0.1.2'
	.venv-quality/bin/python -m benchmarks.quality "$(DATA)" $(ARGS)

## The same lists through AutoGen, from an environment of its own.
bench-autogen:
	$(PYTHON) -m venv .venv-autogen
	.venv-autogen/bin/pip install -q --disable-pip-version-check aiohttp 'autogen-agentchat>=0.7,<0.8' 'autogen-ext[openai]>=0.7,<0.8'
	AUTOGEN_DISABLE_RUNTIME_TRACING=true OTEL_SDK_DISABLED=true .venv-autogen/bin/python benchmarks/autogen_chat.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "crows needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check -e .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check -e '.[dev]'
	@touch $@ .venv/installed
