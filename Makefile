PYTHON ?= python3
# Without uv on the PATH, a private copy is installed beside the project.
UV := $(or $(shell command -v uv),.uv/bin/uv)
RUN = $(UV) run --locked

.PHONY: book pdf test test-install lab lint expected bench coverage trials

book: | $(UV)
	$(RUN) jupyter-book build . --all --warningiserror --nitpick --keep-going

pdf: book
	$(RUN) python -m tooling.pdf

test: | $(UV)
	$(RUN) pytest -n auto --maxprocesses 4 --dist loadfile

test-install: | $(UV)
	$(RUN) pytest -m network tests/book/test_front_page.py

lab: | $(UV)
	$(RUN) python -m tooling.lab
	$(RUN) jupyter lab lab --LabApp.default_url=/lab/tree/start-here.ipynb $(OPTIONS)

lint: | $(UV)
	$(RUN) ruff check . && $(RUN) ruff format --check . && $(RUN) mypy

expected: | $(UV)
	$(RUN) python -m tooling.store_expected $(PAGES)

bench: | $(UV)
	TQDM_DISABLE=1 $(RUN) --group bench python -m benchmarks.speed
	TQDM_DISABLE=1 $(RUN) python -m benchmarks.scaling
	TQDM_DISABLE=1 $(RUN) python -m benchmarks.tables
	TQDM_DISABLE=1 $(RUN) --group bench python -m benchmarks.release

coverage: | $(UV)
	$(RUN) python -m benchmarks.coverage $(if $(JOBS),--jobs $(JOBS)) $(NAMES)

trials: | $(UV)
	$(RUN) python -m tooling.long_runs $(RUNS)

.uv/bin/uv:
	$(PYTHON) -m venv .uv && .uv/bin/python -m pip install --quiet uv
