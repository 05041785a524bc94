"""A Sphinx extension that fills the execution cache before the pages are read."""

from pathlib import Path
from typing import Any

from tooling.execution import cache_path, execute
from tooling.pages import is_notebook


def choose_cache(app: Any, config: Any) -> None:
    config.nb_execution_cache_path = str(cache_path())


def run_notebooks(app: Any, env: Any, names: list[str]) -> None:
    pages = [Path(env.doc2path(name)) for name in names]
    execute(list(filter(is_notebook, pages)), Path(app.config.nb_execution_cache_path))


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", choose_cache)
    app.connect("env-before-read-docs", run_notebooks)
    return {"parallel_read_safe": True}
