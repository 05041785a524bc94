"""Whether two answers say the same thing, whatever form they take."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

Spans = list[tuple[float, float]]  # each from a lowest number to a highest


def plain(value: Any) -> Any:
    """Reduce a value to Python's own numbers, words, lists and dicts. A list of one is its item."""
    if isinstance(value, pd.Series) and value.index.inferred_type == "string":
        value = value.to_dict()
    if isinstance(value, pd.Series | pd.DataFrame | np.ndarray | np.generic):
        value = np.asarray(value).tolist()
    if isinstance(value, str):
        return value.strip().casefold()
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple | range | pd.Index | pd.api.extensions.ExtensionArray):
        items = [plain(item) for item in value]
        return items[0] if len(items) == 1 else items
    return value


def is_blank(value: Any) -> bool:
    """Say whether an answer, or any part of it, is still ``...`` or None."""
    if isinstance(value, list | tuple | set | dict):
        parts: Iterable[Any] = value.values() if isinstance(value, dict) else value
        return any(map(is_blank, parts))
    return value is None or value is Ellipsis


def describe(value: Any) -> str:
    """Name the form of a value, without its content."""
    value = plain(value)
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        inner = {describe(item) for item in items}
        each = f", each {inner.pop()}" if len(inner) == 1 else ""
        return f"{len(value)} values{each}"
    if isinstance(value, str):
        return "text"
    return "a number" if isinstance(value, Real) else f"a {type(value).__name__}"


def accepted(expected: Any, rtol: float, atol: float, rounded: bool) -> Spans:
    """Return the numbers that count as the expected one."""
    y = float(expected)
    if math.isinf(y):
        return [(y, y)]
    if isinstance(expected, Integral):
        slack = atol + 1e-5  # a root finder stops just short of a whole number
        return [(y - slack, y + slack)]
    slack, two_digits = max(rtol * abs(y), atol + 1e-12), float(f"{y:.2g}")
    return [(y - slack, y + slack)] + ([(two_digits,) * 2] if rounded and abs(y) < 10 else [])


def near(expected: Any, rtol: float, atol: float) -> Spans:
    """Return the numbers that too much rounding would explain, in the working or at the end."""
    if isinstance(expected, Integral):
        return []
    short = [float(f"{expected:.{digits}g}") for digits in (1, 2)]
    spans = [(x, x) for x in short if math.isclose(x, expected, rel_tol=0.1)]
    return spans + accepted(expected, 3 * rtol, atol, rounded=False)


def within(number: Any, spans: Spans) -> bool:
    return any(low <= number <= high for low, high in spans)


def in_order_of(parts: Sequence[str], answer: Any) -> Any:
    """Put labelled values in the parts' order, if each label is most like a part of its own."""
    if not isinstance(answer, Mapping | pd.Series) or len(answer) != len(parts):
        return answer
    placed = {}
    for label, value in answer.items():
        shared = [len(_words(label) & _words(part)) for part in parts]
        if shared.count(max(shared)) == 1:
            placed[shared.index(max(shared))] = value
    return [placed[place] for place in sorted(placed)] if len(placed) == len(parts) else answer


def _words(label: Any) -> set[str]:
    return set(re.findall(r"[a-z]+|\d+(?:\.\d+)?", str(label).casefold()))


def matches(
    answer: Any, expected: Any, rtol: float = 1e-6, atol: float = 0.0, rounded: bool = False
) -> bool:
    """Say whether an answer equals the expected one, in any form.

    Parameters
    ----------
    answer, expected : number, text, or any nesting of lists, arrays, tables and dicts
        Labels are matched where both have them, and otherwise positions.
    rtol, atol : float
        The relative and the absolute tolerance. Only ``atol`` applies to an expected integer.
    rounded : bool, default False
        Also accept a number under ten that is correctly rounded to two significant digits.

    Returns
    -------
    bool

    Examples
    --------
    >>> matches(pd.Series({"b": 2.0, "a": 1.0}), {"a": 1, "b": 2})
    True
    """

    def same(a: Any, b: Any) -> bool:
        if isinstance(a, dict) and isinstance(b, dict):
            return a.keys() == b.keys() and all(same(a[key], b[key]) for key in b)
        if isinstance(a, dict) or isinstance(b, dict):
            return same(*(plain(list(v.values())) if isinstance(v, dict) else v for v in (a, b)))
        if isinstance(a, list) and isinstance(b, list):
            return len(a) == len(b) and all(map(same, a, b))
        if not (isinstance(a, Real) and isinstance(b, Real)):
            return type(a) is type(b) and bool(a == b)
        return within(a, accepted(b, rtol, atol, rounded)) or (math.isnan(a) and math.isnan(b))

    return same(plain(answer), plain(expected))
