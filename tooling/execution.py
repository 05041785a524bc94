"""Run notebooks side by side, through a cache that knows about helpers and the data."""

import hashlib
import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from time import perf_counter

import nbclient
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode
from traitlets.config import Config

from tooling.pages import ROOT

INPUTS = ("helpers/**/*.py", "exercises/**/*.py", "data/**/*.csv", "uv.lock")
# Notebooks run side by side, one core each, and a progress bar is not part of a page.
KERNEL_ENVIRONMENT = {
    "TQDM_DISABLE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
}
SHARP_FIGURES = "--InlineBackend.figure_formats=retina"
KERNEL_CONFIG = Config(
    NotebookClient={"timeout": 900, "record_timing": False, "extra_arguments": [SHARP_FIGURES]},
    KernelManager={"transport_encryption": "auto"},
)


def prepare_for_kernels() -> None:
    os.environ.update(KERNEL_ENVIRONMENT)
    # On a new machine this builds the font cache, which would otherwise print inside a page.
    import matplotlib.font_manager  # noqa: F401


def cache_path() -> Path:
    """Name the cache after all that outputs depend on: jupyter-cache looks only at the cells."""
    digest = hashlib.sha256(sys.version.encode())
    for path in sorted(path for pattern in INPUTS for path in ROOT.glob(pattern)):
        digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return ROOT / "_build" / "cache" / digest.hexdigest()[:16]


def execute(pages: Sequence[Path], cache_at: Path) -> list[NotebookNode]:
    """Return the pages with their outputs, running only those that the cache lacks."""
    prepare_for_kernels()
    cache, lock = get_cache(cache_at), Lock()

    def run(page: Path) -> NotebookNode:
        notebook = read_myst_markdown_notebook(page.read_text(encoding="utf-8"))
        with lock:
            try:
                return cache.merge_match_into_notebook(notebook)[1]
            except KeyError:
                start = perf_counter()
        try:
            nbclient.execute(notebook, str(page.parent), config=KERNEL_CONFIG)
        except nbclient.exceptions.CellExecutionError as error:
            raise RuntimeError(f"{page.name} failed:\n{error}") from None
        print(f"Ran {page.parent.name}/{page.name} in {perf_counter() - start:.0f} s", flush=True)
        with lock:
            bundle = CacheBundleIn(notebook, str(page))
            cache.cache_notebook_bundle(bundle, check_validity=False, overwrite=True)
        return notebook

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(run, pages))
