"""A worksheet's solutions: each runs from a ``### Solution`` heading to the next ``##``."""

import re
from copy import deepcopy

from nbformat import NotebookNode

from tooling.pages import has_tag

PRECISION = "Give three significant digits, unless the problem says otherwise."
BOUNDARY = re.compile(r"^(?=## |### Solution$)", re.MULTILINE)


def without_solutions(page: NotebookNode, instead: str = "") -> NotebookNode:
    """Return a page as the reader first meets it, with some text `instead` of each solution."""
    page, kept, in_solution = deepcopy(page), [], False
    for cell in page.cells:
        if cell.cell_type == "code":
            kept += [] if in_solution else [cell]
            continue
        text = ""
        for part in BOUNDARY.split(cell.source):
            if BOUNDARY.match(part):
                in_solution = part.startswith("### Solution")
                text += f"{instead}\n\n" if in_solution else ""
            text += "" if in_solution else part
        cell.source = text.strip()
        kept += [cell] if cell.source else []
    page.cells = kept
    return page


def without_starters(page: NotebookNode) -> NotebookNode:
    """Return a page without the cells that wait for the reader's answers."""
    page = deepcopy(page)
    page.cells = [cell for cell in page.cells if not has_tag(cell, "remove-output")]
    return page
