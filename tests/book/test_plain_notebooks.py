"""The notebooks that readers get, from `make lab` or the download button."""

import re
import subprocess
import sys

import nbformat
import pandas as pd
import pytest
from nbformat import v4

import helpers as hp
from tooling import citations, lab, pages
from tooling.plain_markdown import Converter
from tooling.plain_notebooks import BEYOND_HELPERS, plain_notebook

TOY = pages.ROOT / "chapters" / "02-toy-regression.md"
TOY_EXERCISES = pages.ROOT / "exercises" / TOY.name
RAW = r"\{[\w:-]+\}`|^[> ]*(:::|```\{|:[\w-]+:|\(\S+\)=$)|<!--|\$\$ *\(|\]\((?!http)\S*\.md"
WITH_HELPERS = {"helpers", "matplotlib", "numpy", "pandas", "scipy", "sklearn", "statsmodels"}
WITH_HELPERS |= {"joblib", "threadpoolctl"}  # which scikit-learn brings
each_notebook = pytest.mark.parametrize(
    "page", pages.notebooks(), ids=lambda page: f"{page.parent.name}/{page.stem}"
)


def prose_of(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def convert(myst, links=True):
    return Converter(TOY, links, citations.read_bibliography()).markdown(myst)


@each_notebook
def test_no_myst_solution_or_hidden_check_survives(page):
    notebook = plain_notebook(page)
    nbformat.validate(notebook)
    prose, code = prose_of(notebook), [cell.source for cell in pages.code_cells(notebook)]
    assert not re.search(RAW, prose, re.MULTILINE) and "### Solution" not in prose
    hidden = pages.code_cells(pages.read(page), tag="remove-cell")
    assert not {cell.source.strip() for cell in hidden} & set(code)
    if page.parent.name == "chapters":
        assert len(code) + len(hidden) == len(pages.code_cells(pages.read(page)))
    for link in re.findall(r"\]\((?!http|\.\./solutions)(\S+)\.ipynb\)", prose):
        assert (page.parent / f"{link}.md").resolve() in pages.notebooks()


@each_notebook
def test_a_download_needs_nothing_that_was_left_behind(page, tmp_path):
    """The book runs the solutions and hidden checks too, so it would not miss their names."""
    notebook, path = plain_notebook(page, alone=True), tmp_path / "download.ipynb"
    nbformat.write(notebook, path)
    undefined = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", path]
    result = subprocess.run(undefined, capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    code = "\n".join(cell.source for cell in pages.code_cells(notebook))
    imported = set(re.findall(r"^ *(?:import|from(?= \S+ import)) (\w+)", code, re.MULTILINE))
    for name in imported - WITH_HELPERS - sys.stdlib_module_names:
        assert name in BEYOND_HELPERS and f"`{name}`" in notebook.cells[0].source


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        ("{cite:t}`james2013` say", "James et al. (2013) say"),
        ("{cite:p}`zitnik,kuhn2008`", "(Žitnik and Štrumbelj, n.d.; Kuhn, 2008)"),
        ("$$\na\n- b\n$$ (toy-mse)\n\nBy {eq}`toy-mse`", "$$a - b \\tag{2}$$\n\nBy (2)"),
        ("$$a &= b \\\\ &= c$$", "$$\\begin{aligned} a &= b \\\\ &= c \\end{aligned}$$"),
        ("1. So\n\n   $$\n   a\n   $$\n2. Then", "1. So\n\n   $$a$$\n\n2. Then"),
        ("\\$5 to \\$6", "<span>\\$</span>5 to <span>\\$</span>6"),
        ("the $k$th, $a +\nb$", "the $k$&NoBreak;th, $a + b$"),
        ("`[a](b.md) \\$`, $[a](b)$", "`[a](b.md) \\$`, $[a](b)$"),
        ("```python\n{eq}`a`\n```", "```python\n{eq}`a`\n```"),
        ("[on\nit](15-computers.md#the-data)", "[on\nit](15-computers.ipynb)"),
        ("[web](https://example.org/a.md)", "[web](https://example.org/a.md)"),
        ("A\n\n<!-- given: 1 (why) -->\n\nB", "A\n\nB"),
        (
            ":::{admonition} Mind\n:class: note\nA\n\n$$\nb\n$$\n:::",
            "> **Mind**\n> \n> A\n> \n> $$b$$",
        ),
        (
            ":::{question}\nWhich?\n\n- [ ] $a$\n  - Too\n    low.\n- [x] B\n  - So.\n:::",
            "**Question.** Which?\n\n- **a.** $a$\n- **b.** B\n\n<details>\n<summary>"
            "Answer</summary>\n\n**a. Wrong.** Too low.\n\n**b. Right.** So.\n\n</details>",
        ),
        (":::{dropdown} Hint\n$a$\n:::", "<details>\n<summary>Hint</summary>\n\n$a$\n\n</details>"),
    ],
)
def test_conversion(myst, plain):
    assert convert(myst) == plain


@pytest.mark.parametrize("myst", [":::{grid}\n:::", "{ref}`a`", "{cite:t}`none`", "{eq}`none`"])
def test_what_cannot_be_converted_is_named(myst):
    with pytest.raises(ValueError, match=r"02-toy-regression.md.*(\{grid|\{ref|none)"):
        convert(myst)


def test_captions_and_references_are_kept():
    prose = prose_of(plain_notebook(TOY))
    assert "**Figure.** Training and test rows scatter" in prose
    assert "An Introduction to Statistical Learning" in prose.partition("## References")[2]


def version(text):
    return v4.new_notebook(cells=[v4.new_code_cell(text)])


def test_an_untouched_notebook_is_refreshed(tmp_path):
    path = tmp_path / "a.ipynb"
    lab.deliver(version("old"), path)
    opened = nbformat.read(path, as_version=4)
    opened.metadata.language_info = {"name": "python", "version": "3"}  # as JupyterLab saves it
    nbformat.write(opened, path)
    assert lab.deliver(version("new"), path) is None
    assert nbformat.read(path, as_version=4).cells[0].source == "new"


@pytest.mark.parametrize(
    "work",
    [
        lambda notebook: notebook.cells[0].update(source="mine"),
        lambda notebook: notebook.cells.append(v4.new_markdown_cell("A note")),
        lambda notebook: notebook.cells[0].outputs.append(v4.new_output("stream", text="1")),
    ],
)
def test_a_readers_work_is_kept(tmp_path, work):
    path = tmp_path / "a.ipynb"
    lab.deliver(version("old"), path)
    theirs = nbformat.read(path, as_version=4)
    work(theirs)
    nbformat.write(theirs, path)
    saved = path.read_bytes()
    assert lab.deliver(version("old"), path) is None
    assert lab.deliver(version("new"), path) == lab.OUTDATED
    assert path.read_bytes() == saved


NO_CELLS = '{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": 3}'


@pytest.mark.parametrize(
    ("content", "reason"),
    [(content, "damaged") for content in ("", "{ half", "{}", "[]", "null", NO_CELLS)]
    + [(nbformat.writes(version("mine")), "newer")],
)
def test_lab_names_what_it_left_alone(tmp_path, capsys, monkeypatch, content, reason):
    monkeypatch.setattr(pages, "notebooks", lambda: [TOY, TOY_EXERCISES])
    lab.main(tmp_path)
    assert "newer" not in capsys.readouterr().out
    theirs = tmp_path / "exercises" / "02-toy-regression.ipynb"
    theirs.write_text(content)
    lab.main(tmp_path)
    said = capsys.readouterr().out
    assert [word for word in ("damaged", "newer") if word in said] == [reason]
    assert re.findall(r"  (\S+ipynb)", said) == [f"exercises/{theirs.name}"]
    assert theirs.read_text() == content


def test_the_start_page_leads_to_every_chapter_and_each_exercise_to_its_solution(tmp_path):
    lab.main(tmp_path)
    start = nbformat.read(tmp_path / "start-here.ipynb", as_version=4)
    linked = {tmp_path / link for link in re.findall(r"\]\((\S+\.ipynb)\)", prose_of(start))}
    assert linked == {*tmp_path.glob("*/[0-9]*.ipynb"), tmp_path / "your-data.ipynb"}
    for worksheet in (tmp_path / "exercises").iterdir():
        solutions = f"../solutions/{worksheet.name}"
        problems = prose_of(nbformat.read(worksheet, as_version=4)).split("\n## Exercise ")[1:]
        assert all(f"]({solutions})" in problem for problem in problems)
        solved = prose_of(nbformat.read(worksheet.parent / solutions, as_version=4))
        assert solved.count("### Solution") == len(problems)
        assert not re.search(RAW, solved, re.MULTILINE)


def test_a_workbook_beside_the_readers_notebook_ends_in_a_saved_report(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "notebooks", list)
    monkeypatch.setattr(hp, "use_style", lambda: None)  # it would outlast this test
    monkeypatch.chdir(tmp_path)
    lab.main(tmp_path)
    with pd.ExcelWriter("cars.xlsx") as workbook:
        for sheet, rows in (("old", 25), ("new", 30)):
            cars = hp.load("auto")[["horsepower", "mpg"]].head(rows)
            cars.to_excel(workbook, sheet_name=sheet, index=False)
    first, *rest = pages.code_cells(nbformat.read("your-data.ipynb", as_version=4))
    mine = first.source + "\npath, sheet = 'cars.xlsx', 'new'"
    exec("\n".join([mine, *(cell.source for cell in rest)]), {})
    assert "30 of 30" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_book_folds_solutions_and_offers_only_the_plain_notebook(tmp_path):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / TOY.name).write_bytes(TOY_EXERCISES.read_bytes())
    (tmp_path / "index.md").write_text(f"# Front\n```{{toctree}}\nexercises/{TOY.stem}\n```\n")
    (tmp_path / "conf.py").write_text(
        "extensions = ['myst_nb', 'sphinx_design', 'tooling.fold_solutions',"
        " 'tooling.download_notebooks']\n"
        "html_theme, nb_execution_mode = 'sphinx_book_theme', 'off'\n"
        "myst_enable_extensions = ['colon_fence', 'dollarmath']\n"
    )
    site = tmp_path / "_build" / "html"
    subprocess.run([sys.executable, "-m", "sphinx", tmp_path, site], cwd=pages.ROOT, check=True)

    html = (site / "exercises" / f"{TOY.stem}.html").read_text(encoding="utf-8")
    folded = re.findall(r"<details[^>]* solution\b.*?</details>", html, re.DOTALL)
    assert len(folded) == 5 and all("cell_input" in solution for solution in folded)
    assert set(re.findall(r'href="([^"#]*\.(?:ipynb|md))"', html)) == {
        "../notebooks/02-toy-regression-exercises.ipynb"
    }
    assert not re.search(r'href="[^"]*(_sources|ipynb)', (site / "index.html").read_text("utf-8"))
    download = nbformat.read(site / "notebooks" / f"{TOY.stem}-exercises.ipynb", as_version=4)
    assert download == plain_notebook(TOY_EXERCISES, alone=True)
    assert ".ipynb" not in prose_of(download) and "`helpers`" in download.cells[0].source
