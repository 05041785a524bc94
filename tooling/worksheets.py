"""A worksheet's solutions: each runs from a ``### Solution`` heading to the next ``##``."""

import re
from copy import deepcopy

from nbformat import NotebookNode

BOUNDARY = re.compile(r"^(?=## |### Solution$)", re.MULTILINE)


def without_solutions(page: NotebookNode) -> NotebookNode:
    """Return a page as the reader first meets it."""
    page, kept, in_solution = deepcopy(page), [], False
    for cell in page.cells:
        if cell.cell_type == "code":
            kept += [] if in_solution else [cell]
            continue
        text = ""
        for part in BOUNDARY.split(cell.source):
            if BOUNDARY.match(part):
                in_solution = part.startswith("### Solution")
            text += "" if in_solution else part
        cell.source = text.strip()
        kept += [cell] if cell.source else []
    page.cells = kept
    return page
