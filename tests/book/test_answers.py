"""Marking is fair to answers that were written without sight of the solutions or the checks."""

import runpy

import pytest

import helpers as hp
from helpers.checks.marking import checks_of
from tooling.pages import ROOT, numbered


@pytest.mark.parametrize("page", numbered("exercises"), ids=lambda page: page.stem)
def test_other_right_answers_pass_and_plausible_wrong_ones_fail(page):
    answers = runpy.run_path(ROOT / "tests" / "answers" / f"chapter{page.stem[:2]}.py")
    assert set(answers["RIGHT"]) == set(answers["WRONG"]) == set(checks_of(int(page.stem[:2])))
    unfair = [
        f"{kind}[{exercise!r}][{place}]: {verdict}"
        for kind, status in (("RIGHT", "correct"), ("WRONG", "not right yet"))
        for exercise, given in answers[kind].items()
        for place, answer in enumerate(given)
        if (verdict := hp.check(exercise, answer)).status != status
    ]
    assert not unfair, "\n".join(unfair)
