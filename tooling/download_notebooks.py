"""A Sphinx extension that offers each notebook page for download as an ordinary notebook.

It takes the place of the theme's downloads, which hold raw MyST, hidden checks and solutions.
The button, and any `<a class="notebook-download">` in the page's text, lead to the notebook.
"""

import base64
from pathlib import Path
from typing import Any

import nbformat

from tooling.pages import is_notebook
from tooling.plain_notebooks import plain_notebook

LINK = '<a class="notebook-download"'
BUTTON = {
    "type": "link",
    "text": "Notebook",
    "icon": "fas fa-download",
    "tooltip": "Save this page as a notebook",
    "label": "download-notebook-button",
    "classes": "notebook-download",
}


def keep_sources_out(app: Any, config: Any) -> None:
    config.html_copy_source = False
    config.html_theme_options["use_download_button"] = False


def offer(app: Any, name: str, template: str, context: dict[str, Any], document: Any) -> None:
    if document is not None and is_notebook(page := Path(app.env.doc2path(name))):
        url = context["pathto"](write(page, Path(app.outdir)), 1)
        context["header_buttons"].insert(0, BUTTON | {"url": url})
        context["body"] = context["body"].replace(LINK, f'{LINK} href="{url}"')


def write(page: Path, site: Path) -> str:
    # A chapter and its worksheet share a name, and will land in the same folder.
    ending = "-exercises" if page.parent.name == "exercises" else ""
    address = f"notebooks/{page.stem}{ending}.ipynb"
    (site / address).parent.mkdir(exist_ok=True)
    nbformat.write(plain_notebook(page, alone=True), site / address)
    # A page that is opened from disk can neither save nor read a file, but it can run a script.
    content = base64.b64encode((site / address).read_bytes()).decode()
    (site / f"{address}.js").write_text(f'offerNotebook("{content}");\n', encoding="ascii")
    return address


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", keep_sources_out)
    app.connect("html-page-context", offer, priority=600)  # after the theme has made its buttons
    return {"parallel_read_safe": True}
