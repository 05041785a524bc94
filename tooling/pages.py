"""The book's pages, and where their stored outputs are kept."""

from pathlib import Path

import jupytext
import yaml
from nbformat import NotebookNode

ROOT = Path(__file__).resolve().parent.parent
EXPECTED = ROOT / "tests" / "expected"
HTML = ROOT / "_build" / "html"


def all_pages() -> list[Path]:
    """Return every page, whether or not it holds code."""
    return sorted(
        path for part in ("chapters", "exercises") for path in (ROOT / part).rglob("*.md")
    )


def numbered(part: str) -> list[Path]:
    """Return the numbered pages of "chapters" or of "exercises", in order."""
    return sorted((ROOT / part).glob("[0-9]*.md"))


def table_of_contents() -> tuple[str, dict[str, list[str]]]:
    """Return the front page's name, and each part's caption with the names of its pages.

    The pages are in reading order: a chapter's worksheet follows it.
    """
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    parts = {
        part["caption"]: [
            page["file"]
            for chapter in part["chapters"]
            for page in (chapter, *chapter.get("sections", []))
        ]
        for part in toc["parts"]
    }
    return toc["root"], parts


def is_notebook(page: Path) -> bool:
    return "{code-cell}" in page.read_text(encoding="utf-8")


def notebooks() -> list[Path]:
    return list(filter(is_notebook, all_pages()))


def read(page: Path) -> NotebookNode:
    return jupytext.reads(page.read_text(encoding="utf-8"), fmt="md:myst")


def code_cells(notebook: NotebookNode, tag: str | None = None) -> list[NotebookNode]:
    """Return the code cells, or those with a tag."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [cell for cell in cells if tag is None or has_tag(cell, tag)]


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def expected_path(page: Path) -> Path:
    return EXPECTED / page.resolve().relative_to(ROOT).with_suffix(".ipynb")
