"""A check as data, from which ``_static/practice.js`` gives the verdict that ``hp.check`` gives."""

from itertools import combinations
from typing import Any

from helpers.checks import Choice, Value


def choice_scheme(check: Choice) -> dict[str, Any]:
    """Map every selection that the form allows, such as "a,d", to its fault."""
    options = list(check.options)
    sizes = range(1, len(options) + 1) if isinstance(check.right, set) else [1]
    selections = [list(chosen) for size in sizes for chosen in combinations(options, size)]
    return {"faults": {",".join(map(str, chosen)): check.fault(chosen) for chosen in selections}}


def value_scheme(check: Value) -> dict[str, Any]:
    """List the answers that the check knows, each with its fault, and its remarks on any other."""
    answers = [(None, check.right), *check.wrong_answers().items()]
    known = [(fault, check.spans(answer)) for fault, answer in answers]
    return {
        # A mistake with too many or too few numbers cannot be made in the form.
        "known": [(fault, spans) for fault, spans in known if len(spans) == len(known[0][1])],
        "remarks": list(check.remarks().items()),
    }
