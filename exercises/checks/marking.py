"""Find an exercise's check, and mark an answer with it."""

import re
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from .kinds import Check
from .matching import is_blank
from .verdict import Unanswered, Verdict, Wrong


def checks_of(chapter: int) -> dict[str, Check]:
    """Return a chapter's checks, by exercise."""
    module = f"helpers.checks.chapter{chapter:02}"
    return import_module(module).CHECKS if find_spec(module) else {}


def check(exercise: str, answer: Any) -> Verdict:
    """Mark an answer to one of the book's exercises.

    Numbers may come in any form, and three significant digits are enough unless the exercise asks
    for more. A function is tried on new inputs. The verdict never gives the answer away.

    Parameters
    ----------
    exercise : str
        Its number, such as "2.1", or "2.4a" for one part.
    answer : object
        Whatever the exercise asks for. ``...`` or None means that there is no answer yet.

    Returns
    -------
    Verdict
        It shows itself as the last line of a cell, and is true if the answer is correct. Its
        ``status`` is "correct", "not right yet" or "not answered yet", and ``message`` says more.

    Examples
    --------
    >>> hp.check("2.1", [1, 2])  # doctest: +NORMALIZE_WHITESPACE
    Exercise 2.1: not right yet. The answer should be a number, but it is
    2 values, each a number.
    >>> hp.check("2.1", None).status
    'not answered yet'
    """
    name = str(exercise).strip()
    number = re.fullmatch(r"(\d+)\.\d+[a-z]?", name)
    checks = checks_of(int(number[1])) if number else {}
    if name not in checks:
        known = f"Its chapter has {', '.join(checks)}." if checks else 'Name one like "2.1".'
        raise ValueError(f"There is no check for exercise {exercise!r}. {known}")
    try:
        if is_blank(answer):
            raise Unanswered
        fault = checks[name].fault(answer)
    except Unanswered as blank:
        advice = str(blank) or "Replace the dots with your answer, and run the cell again."
        return Verdict(name, "not answered yet", advice)
    except Wrong as wrong:
        fault = str(wrong)
    return Verdict(name, "correct") if fault is None else Verdict(name, "not right yet", fault)
