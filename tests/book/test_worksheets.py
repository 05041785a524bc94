"""Every worksheet has the same parts, and its checks tell right from wrong.

Solutions are not run here: their stored verdicts are read, and nbval holds those to a fresh run.
"""

import re
import sys
from types import ModuleType

import matplotlib.pyplot as plt
import nbformat
import pytest

import helpers as hp
from helpers.checks.marking import checks_of
from tooling import pages
from tooling.worksheets import without_solutions

WORKSHEETS = pages.numbered("exercises")
CHECK = re.compile(r'hp\.check\(\s*"([^"]+)"')
each_worksheet = pytest.mark.parametrize("page", WORKSHEETS, ids=lambda page: page.stem)


def chapter_of(page):
    return int(page.stem[:2])


def exercises_of(page):
    return page.read_text(encoding="utf-8").split("\n## ")[1:]


@each_worksheet
def test_each_exercise_has_a_level_a_hint_and_a_solution(page):
    assert exercises_of(page)
    for number, text in enumerate(exercises_of(page), start=1):
        name = f"{chapter_of(page)}.{number}"
        assert re.match(rf"Exercise {name}: .+\n\n\*(Warm-up|Core|Challenge)\.\* ", text), text[:80]
        problem, solution = text.split("\n### Solution\n")
        assert "{code-cell}" in problem and ":::{dropdown} Hint" in problem, name
        assert "{code-cell}" in solution, name
        assert CHECK.findall(problem) == CHECK.findall(solution), name
        assert all(re.fullmatch(rf"{name}[a-z]?", part) for part in CHECK.findall(problem)), name


@each_worksheet
def test_every_solution_passes_its_check(page):
    cells = nbformat.read(pages.expected_path(page), as_version=4).cells
    last = {name: cell for cell in cells for name in CHECK.findall(cell.source)}
    assert list(last) == list(checks_of(chapter_of(page)))
    for name, cell in last.items():
        assert cell.outputs[-1].data["text/plain"] == f"Exercise {name}: correct."


@each_worksheet
def test_untouched_worksheet_runs_and_no_starter_passes(page, monkeypatch):
    verdicts, check, notebook = [], hp.check, ModuleType("worksheet")
    monkeypatch.setattr(hp, "check", lambda *given: verdicts.append(check(*given)))
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.setitem(sys.modules, "worksheet", notebook)
    with plt.rc_context():
        for cell in pages.code_cells(without_solutions(pages.read(page))):
            if CHECK.search(cell.source):
                assert pages.has_tag(cell, "remove-output"), cell.source
            if not pages.has_tag(cell, "remove-cell"):
                exec(cell.source, vars(notebook))
    assert [verdict.exercise for verdict in verdicts] == list(checks_of(chapter_of(page)))
    assert not any(verdicts), verdicts


@each_worksheet
def test_each_recognised_mistake_gets_its_own_message(page):
    for name, check in checks_of(chapter_of(page)).items():
        assert check.mistakes, f"{name} recognises no mistake."
        for message, answer in check.wrong_answers().items():
            verdict = hp.check(name, answer)
            assert verdict.status == "not right yet" and message in verdict.message, message


@each_worksheet
def test_nonsense_is_marked_wrong_without_raising(page):
    for name in checks_of(chapter_of(page)):
        assert hp.check(name, ...).status == "not answered yet"
        for answer in ("no idea", -12345.678, [[1, 2], [3]], {"x": 1}, lambda *given: "no idea"):
            assert hp.check(name, answer).status == "not right yet", (name, answer)
