"""Write the book's notebooks, and one for the reader's own data, to lab/, never over their work."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from tooling import pages
from tooling.plain_notebooks import plain_notebook

START, OWN_DATA = (Path(__file__).with_name(name) for name in ("start-here.md", "your-data.md"))
STAMP = "book_version"  # in each notebook's metadata: the digest of its cells as they were written
OUTDATED = (
    "These have a newer version, but hold your work and were left alone. "
    "To get the newer one, rename your copy and run this command again."
)
DAMAGED = (
    "These are damaged, so JupyterLab cannot open them, and were left alone. Look for a saved "
    "copy in .ipynb_checkpoints beside each or, to start afresh, rename it and run this again."
)


def digest(notebook: NotebookNode) -> str:
    """Sum up a notebook's cells and outputs. Merely opening and saving it changes neither."""
    content = [[cell.cell_type, cell.source, cell.get("outputs")] for cell in notebook.cells]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def deliver(notebook: NotebookNode, path: Path) -> str | None:
    """Write a notebook unless that would lose work. If the path lacks this version, say why."""
    notebook.metadata[STAMP] = digest(notebook)
    if path.exists():
        try:
            theirs = nbformat.read(path, as_version=4)
            stamp, content = theirs.metadata.get(STAMP), digest(theirs)
        except (ValueError, AttributeError, TypeError, nbformat.ValidationError):
            return DAMAGED
        if stamp == notebook.metadata[STAMP]:
            return None
        if stamp != content:
            return OUTDATED
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return None


def start_page() -> NotebookNode:
    """Return the notebook that JupyterLab opens on, which ends with a link to every other."""
    rows = ["## Contents\n", "| Chapter | Practice |", "|:--|:--|"]
    for page in pages.notebooks():
        if page.parent.name == "chapters" and page.stem[:2].isdigit():
            title = pages.read(page).cells[0].source.strip().splitlines()[0].removeprefix("# ")
            name, practice = f"{page.stem}.ipynb", ""
            if (pages.ROOT / "exercises" / page.name).exists():
                practice = f"[Exercises](exercises/{name}), [solutions](solutions/{name})"
            rows.append(f"| [{int(page.stem[:2])}. {title}](chapters/{name}) | {practice} |")
    notebook = plain_notebook(START)
    notebook.cells.append(v4.new_markdown_cell("\n".join(rows), id="contents"))
    return notebook


def notebooks() -> Iterator[tuple[str, NotebookNode]]:
    """Yield each notebook under its place in the folder."""
    yield START.stem, start_page()
    # This lies where JupyterLab opens, so it finds a file that is uploaded there.
    yield OWN_DATA.stem, plain_notebook(OWN_DATA)
    for page in pages.notebooks():
        yield f"{page.parent.name}/{page.stem}", plain_notebook(page)
        if page.parent.name == "exercises":
            yield f"solutions/{page.stem}", plain_notebook(page, solved=True)


def main(folder: Path = pages.ROOT / "lab") -> None:
    left_alone = defaultdict(list)
    for place, notebook in notebooks():
        if reason := deliver(notebook, folder / f"{place}.ipynb"):
            left_alone[reason].append(f"  {place}.ipynb")
    print(f"The notebooks are in {folder}. Begin with {START.stem}.ipynb.")
    for reason, names in left_alone.items():
        print(reason, *names, sep="\n")


if __name__ == "__main__":
    main()
