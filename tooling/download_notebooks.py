"""A Sphinx extension that offers each notebook page for download as an ordinary notebook.

It takes the place of the theme's downloads, which hold raw MyST, hidden checks and solutions.
"""

from pathlib import Path
from typing import Any

import nbformat

from tooling.pages import is_notebook
from tooling.plain_notebooks import plain_notebook

# The theme's links have no such attribute, and without it a browser may show the notebook as text.
SAVE = """addEventListener("DOMContentLoaded", () =>
  document.querySelector(".btn-download-notebook-button")?.setAttribute("download", ""));"""


def keep_sources_out(app: Any, config: Any) -> None:
    config.html_copy_source = False


def offer(app: Any, name: str, template: str, context: dict[str, Any], document: Any) -> None:
    for menu in context.get("header_buttons", []):
        if menu.get("label") == "download-buttons":
            menu["buttons"] = [button for button in menu["buttons"] if button["type"] != "link"]
            if is_notebook(page := Path(app.env.doc2path(name))):
                url = context["pathto"](write(page, Path(app.outdir)), 1)
                link = {"type": "link", "url": url, "text": ".ipynb", "icon": "fas fa-code"}
                link |= {"tooltip": "Download as a notebook", "label": "download-notebook-button"}
                menu["buttons"].insert(0, link)


def write(page: Path, site: Path) -> str:
    # A chapter and its worksheet share a name, and will land in the same folder.
    ending = "-exercises" if page.parent.name == "exercises" else ""
    address = f"notebooks/{page.stem}{ending}.ipynb"
    (site / address).parent.mkdir(exist_ok=True)
    nbformat.write(plain_notebook(page, alone=True), site / address)
    return address


def setup(app: Any) -> dict[str, bool]:
    app.add_js_file(None, body=SAVE)
    app.connect("config-inited", keep_sources_out)
    app.connect("html-page-context", offer, priority=600)  # after the theme has made its menu
    return {"parallel_read_safe": True}
