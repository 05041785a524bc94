"""Store the code and text outputs of notebooks (by default, all) for nbval to compare with."""

import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

from tooling.execution import cache_path, execute
from tooling.pages import EXPECTED, code_cells, expected_path, notebooks


def text_only(notebook: NotebookNode) -> NotebookNode:
    """Keep what is the same on every machine: no pictures, HTML, timings or random ids."""
    cells = []
    for number, cell in enumerate(code_cells(notebook), start=1):
        outputs: list[NotebookNode] = []
        for output in cell.outputs:
            if output.output_type != "stream":
                output.update(data={"text/plain": output.data["text/plain"]}, metadata={})
            elif outputs and outputs[-1].get("name") == output.name:
                output.text = outputs.pop().text + output.text  # the kernel flushes at any moment
            outputs.append(output)
        cells.append(
            v4.new_code_cell(
                cell.source, id=f"cell-{number}", execution_count=number, outputs=outputs
            )
        )
    return v4.new_notebook(cells=cells, metadata={"kernelspec": notebook.metadata.kernelspec})


def main() -> None:
    pages = [Path(name).resolve() for name in sys.argv[1:]] or notebooks()
    for page, notebook in zip(pages, execute(pages, cache_path()), strict=True):
        expected_path(page).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(text_only(notebook), expected_path(page))
    if not sys.argv[1:]:
        for orphan in set(EXPECTED.rglob("*.ipynb")) - set(map(expected_path, pages)):
            orphan.unlink()


if __name__ == "__main__":
    main()
