"""The front page's install line, run as it is written in a new environment."""

import os
import re
import subprocess
import sys
from pathlib import Path
from venv import EnvBuilder

import nbformat
import pytest

from tooling.pages import ROOT, notebooks
from tooling.plain_notebooks import BEYOND_HELPERS, plain_notebook


@pytest.mark.network
def test_the_install_line_gives_a_jupyterlab_in_which_downloads_run(tmp_path):
    front_page = (ROOT / "chapters" / "index.md").read_text(encoding="utf-8")
    program, *arguments = re.search(r"^pip install [^#\n]+", front_page, re.MULTILINE)[0].split()
    builder = EnvBuilder(with_pip=True, symlinks=sys.platform != "win32")
    builder.create(tmp_path / "new")
    scripts = Path(builder.ensure_directories(tmp_path / "new").bin_path)
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    clean["PATH"] = str(scripts) + os.pathsep + os.defpath
    subprocess.run([scripts / program, *arguments, "--quiet"], cwd=ROOT, env=clean, check=True)

    def jupyter(*arguments):
        subprocess.run([scripts / "jupyter", *arguments], cwd=tmp_path, env=clean, check=True)

    jupyter("lab", "--version")
    downloads = [ROOT / "exercises" / "09-cross-validation.md"] + [
        next(page for page in notebooks() if f"import {name}" in page.read_text(encoding="utf-8"))
        for name in BEYOND_HELPERS
    ]
    for page in downloads:
        nbformat.write(plain_notebook(page, alone=True), tmp_path / "download.ipynb")
        jupyter("execute", "download.ipynb")
