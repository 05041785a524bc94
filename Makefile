PYTHON ?= python3
# Without uv on the PATH, a private copy is installed beside the project.
UV := $(or $(shell command -v uv),.uv/bin/uv)
RUN = $(UV) run --locked

.PHONY: book test lint expected bench coverage

book: | $(UV)
	$(RUN) jupyter-book build . --all --warningiserror --nitpick --keep-going

test: | $(UV)
	$(RUN) pytest -n auto --maxprocesses 4 --dist loadfile

lint: | $(UV)
	$(RUN) ruff check . && $(RUN) ruff format --check . && $(RUN) mypy

expected: | $(UV)
	$(RUN) python -m tooling.store_expected $(PAGES)

bench: | $(UV)
	TQDM_DISABLE=1 $(RUN) --group bench python -m benchmarks.speed
	TQDM_DISABLE=1 $(RUN) python -m benchmarks.scaling

coverage: | $(UV)
	$(RUN) python -m benchmarks.coverage

.uv/bin/uv:
	$(PYTHON) -m venv .uv && .uv/bin/python -m pip install --quiet uv
