"""A page as an ordinary notebook: plain Markdown, no solutions, and none of the hidden checks."""

from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode, v4

from tooling import citations, pages
from tooling.plain_markdown import Converter
from tooling.worksheets import PRECISION, without_solutions, without_starters

BEYOND_HELPERS = ("seaborn",)
HOW_TO_ANSWER = (
    "Run the first cell before any other. Then replace each `...` with your answer, and run its "
    "cell with Shift and Enter: `hp.check` will mark it. Letters go in quotes: "
    '`"b"`, or `["a", "c"]` for several.'
)
IN_THE_BOOK = 'unfold "Solution" under this exercise in the book'
POINTER = "SOLUTION-POINTER"  # stands in until the text has been converted


def plain_notebook(page: Path, alone: bool = False, solved: bool = False) -> NotebookNode:
    """Convert a page, leaving out a worksheet's solutions or, if ``solved``, its starters.

    One that travels ``alone`` links to no other, and says what it needs.
    """
    source = pages.read(page)
    converter = Converter(page, not alone, citations.read_bibliography())
    shown = without_starters(source) if solved else without_solutions(source, POINTER)
    cells = [cell for cell in _cells(shown, converter) if cell.source]
    if page.parent.name == "exercises" and not solved:
        cells[0].source += f"\n\n{HOW_TO_ANSWER} {PRECISION}"
        where = IN_THE_BOOK if alone else f"open the [solutions](../solutions/{page.stem}.ipynb)"
        for cell in cells:
            cell.source = cell.source.replace(POINTER, f"*For a worked answer, {where}.*")
    if converter.cited:
        works = citations.references(list(converter.cited.values()))
        cells.append(v4.new_markdown_cell("\n- ".join(["## References\n", *works])))
    if alone:
        cells.insert(0, v4.new_markdown_cell(_needs(cells)))
    for number, cell in enumerate(cells, start=1):
        cell.id = f"cell-{number}"  # in place of a random one
    metadata = {"kernelspec": source.metadata.kernelspec, "language_info": {"name": "python"}}
    return v4.new_notebook(cells=cells, metadata=metadata)


def _cells(page: NotebookNode, converter: Converter) -> Iterator[NotebookNode]:
    for cell in page.cells:
        if cell.cell_type != "code":
            yield v4.new_markdown_cell(converter.markdown(cell.source))
        elif not pages.has_tag(cell, "remove-cell"):
            folded = pages.has_tag(cell, "hide-input")
            metadata = {"jupyter": {"source_hidden": True}} if folded else {}
            yield v4.new_code_cell(cell.source.strip(), metadata=metadata)
            if caption := cell.metadata.get("mystnb", {}).get("figure", {}).get("caption"):
                yield v4.new_markdown_cell(converter.markdown(f"**Figure.** {caption}"))


def _needs(cells: list[NotebookNode]) -> str:
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    others = "".join(f" and `{name}`" for name in BEYOND_HELPERS if name in code)
    return (
        f"*From the book* How Good Is My Model? *To run this notebook, install the book's "
        f"`helpers` package{others}. The book's front page says how.*"
    )
