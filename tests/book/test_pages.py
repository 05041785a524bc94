"""Each page agrees with its stored outputs, which nbval in turn holds to a fresh run."""

import re

import nbformat
import pytest

from tooling import pages
from tooling.prose import unsupported_numbers


def page_id(page):
    return f"{page.parent.name}/{page.stem}"


each_notebook = pytest.mark.parametrize("page", pages.notebooks(), ids=page_id)
each_chapter = pytest.mark.parametrize("page", pages.numbered("chapters"), ids=page_id)


def stored_cells(page):
    path = pages.expected_path(page)
    assert path.exists(), f"No outputs are stored for {page.name}: run `make expected`."
    return nbformat.read(path, as_version=4).cells


def text_of(cell):
    return "\n".join(output.get("text") or output.data["text/plain"] for output in cell.outputs)


@each_notebook
def test_stored_code_is_the_pages_code(page):
    stored = stored_cells(page)
    code = [cell.source.strip() for cell in pages.code_cells(pages.read(page))]
    assert code == [cell.source.strip() for cell in stored], "Run `make expected`; read its diff."
    # nbval passes a cell that was never run, or that asks to be skipped.
    assert all(cell.execution_count and not cell.metadata for cell in stored)
    assert not any("NBVAL_" in source or "PYTEST_VALIDATE" in source for source in code)


@each_notebook
def test_outputs_hide_nothing_and_warn_of_nothing(page):
    for cell in stored_cells(page):
        assert all(output.get("name") != "stderr" for output in cell.outputs), text_of(cell)
        assert not re.search(r"\.\.\.(\s|$)| at 0x|np\.(float|int)", text_of(cell)), text_of(cell)
        assert not re.search(r"(simplefilter|filterwarnings)\(.ignore.\)", cell.source)


@each_notebook
def test_outputs_are_rounded(page):
    for cell in stored_cells(page):
        assert not re.search(r"\.\d{7}|-0\.0+(?![\d])", text_of(cell)), text_of(cell)


@each_notebook
def test_numbers_in_the_prose_come_from_the_outputs(page):
    found = unsupported_numbers(pages.read(page), list(map(text_of, stored_cells(page))))
    assert not found, "\n".join(found)


@each_notebook
def test_every_figure_has_a_caption_and_alt_text(page):
    for cell, stored in zip(pages.code_cells(pages.read(page)), stored_cells(page), strict=True):
        if figures := text_of(stored).count("<Figure size"):
            options = cell.metadata.get("mystnb", {})
            assert figures == len(stored.outputs) == 1, (
                f"Give the figure its own cell:\n{cell.source}"
            )
            assert len(options.get("figure", {}).get("caption", "").split()) >= 6, cell.source
            assert len(options.get("image", {}).get("alt", "").split()) >= 6, cell.source


@each_chapter
def test_chapter_asserts_its_claims_and_ends_with_a_recap_and_questions(page):
    checks = pages.code_cells(pages.read(page), tag="remove-cell")
    assert checks and all("assert" in cell.source for cell in checks)
    ending = page.read_text(encoding="utf-8").partition("\n## Recap\n")[2]
    assert ending.partition("\n## Questions\n")[2].count("{dropdown} Answer") >= 4


def test_no_outputs_are_stored_for_a_page_that_has_gone():
    assert set(pages.EXPECTED.rglob("*.ipynb")) <= set(map(pages.expected_path, pages.notebooks()))


def test_every_page_is_in_the_table_of_contents():
    front, parts = pages.table_of_contents()
    listed = [front, *(name for part in parts.values() for name in part)]
    assert sorted(listed) == sorted(map(page_id, pages.all_pages()))
