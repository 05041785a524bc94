"""The kinds of check. In each, ``mistakes`` maps a message to the wrong answer that earns it."""

import math
import re
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from .calling import attempt
from .matching import Spans, accepted, describe, in_order_of, matches, near, plain, within


@dataclass(frozen=True)
class Check:
    """A way of marking one answer."""

    _: KW_ONLY
    mistakes: Mapping[str, Any] = field(default_factory=dict)

    def fault(self, answer: Any) -> str | None:
        """Return what is wrong with an answer, or None if it is right."""
        raise NotImplementedError

    def wrong_answers(self) -> Mapping[str, Any]:
        """Return each recognised mistake as a reader would hand it in, under its message."""
        return self.mistakes


@dataclass(frozen=True)
class Value(Check):
    """A number, or several, each named in ``parts``.

    Give a function of no arguments for any right or wrong value that must be computed.
    """

    expected: Any
    rtol: float = 0.005  # so three significant digits are always enough
    atol: float = 0.0
    parts: Sequence[str] = field(default=(), kw_only=True)

    @cached_property
    def right(self) -> Any:
        """The expected value, which may take a fit to work out."""
        return _computed(self.expected)

    def fault(self, answer: Any) -> str | None:
        answer = in_order_of(self.parts, answer)
        for message, known in [(None, self.right), *self.mistakes.items()]:
            if matches(answer, _computed(known), self.rtol, self.atol, rounded=True):
                return message
        return _wrong_form("The answer", answer, self.right) or self._part_by_part(answer)

    def wrong_answers(self) -> Mapping[str, Any]:
        return {message: _computed(wrong) for message, wrong in self.mistakes.items()}

    def spans(self, known: Any) -> list[Spans]:
        """Return, for each part, the numbers that count as a right or wrong answer."""
        return [accepted(one, self.rtol, self.atol, rounded=True) for one in _numbers(known)]

    def remarks(self) -> dict[str, list[Spans]]:
        """Map each remark to the spans of each part. A part earns the first remark that it fits."""
        numbers = _numbers(self.right)
        close = [near(one, self.rtol, self.atol) for one in numbers]
        any_other = [[(-sys.float_info.max, sys.float_info.max)]] * len(numbers)
        if len(numbers) == 1:
            return {
                "That is close. Did you round too much?": close,
                "Check your working. The hint may help.": any_other,
            }
        return {
            "Right: {}.": self.spans(self.right),
            "Close, so perhaps rounded too much: {}.": close,
            "Wrong: {}.": any_other,
        }

    def _part_by_part(self, answer: Any) -> str:
        numbers = _numbers(answer)
        if not all(isinstance(number, Real) and math.isfinite(number) for number in numbers):
            return "Give only finite numbers."
        remarks = self.remarks()
        names = self.parts or [f"number {place + 1}" for place in range(len(numbers))]
        earned: dict[str, list[str]] = {remark: [] for remark in remarks}
        for place, number in enumerate(numbers):
            remark = next(one for one, spans in remarks.items() if within(number, spans[place]))
            earned[remark].append(names[place])
        return " ".join(one.format("; ".join(parts)) for one, parts in earned.items() if parts)


@dataclass(frozen=True)
class Function(Check):
    """A function, held against a reference on arguments that ``inputs(rng)`` draws."""

    reference: Callable[..., Any]
    inputs: Callable[[np.random.Generator], tuple[Any, ...]]
    trials: int = 5
    rtol: float = 1e-4
    atol: float = 0.0

    def fault(self, answer: Any) -> str | None:
        cases = [self.inputs(np.random.default_rng([8128, trial])) for trial in range(self.trials)]
        results = [attempt(answer, *case) for case in cases]

        def outputs(function: Callable[..., Any]) -> list[Any]:
            return [function(*deepcopy(case)) for case in cases]

        def agreement(others: list[Any]) -> list[bool]:
            pairs = zip(results, others, strict=True)
            return [matches(result, other, self.rtol, self.atol) for result, other in pairs]

        expected = outputs(self.reference)
        right = agreement(expected)
        if all(right):
            return None
        for message, wrong in self.mistakes.items():
            if all(agreement(outputs(wrong))):
                return message
        first = right.index(False)
        return _wrong_form("Its result", results[first], expected[first]) or (
            f"Your function was right on {sum(right)} of {self.trials} new inputs. Try it on a "
            "case small enough to do by hand, and see that it uses only its arguments."
        )


@dataclass(frozen=True)
class Choice(Check):
    """One of some letters or numbers or, if ``right`` is a set, all of those that apply."""

    right: Any
    options: Collection[Any]

    def fault(self, answer: Any) -> str | None:
        chosen = _selection(answer)
        if not chosen or not chosen <= _selection(list(self.options)):
            return f"Choose from {', '.join(map(repr, self.options))}."
        if chosen == _selection(self.right):
            return None
        for message, wrong in self.mistakes.items():
            if chosen == _selection(wrong):
                return message
        if isinstance(self.right, set):
            return "That is not the right selection. Weigh each option on its own."
        return "Choose just one." if len(chosen) != 1 else "Think again. The hint may help."


@dataclass(frozen=True)
class Judge(Check):
    """Anything else: ``judge(answer)`` returns what is wrong, or None."""

    judge: Callable[[Any], str | None]

    def fault(self, answer: Any) -> str | None:
        try:
            return self.judge(answer)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            return f"Is the answer in the form asked for? Trying it raised {error!r}."


def _computed(value: Any) -> Any:
    return value() if callable(value) else value


def _numbers(value: Any) -> list[Any]:
    value = plain(value)
    value = list(value.values()) if isinstance(value, dict) else value
    return value if isinstance(value, list) else [value]


def _wrong_form(subject: str, answer: Any, expected: Any) -> str | None:
    if describe(answer) != describe(expected):
        return f"{subject} should be {describe(expected)}, but it is {describe(answer)}."
    given, wanted = plain(answer), plain(expected)
    if isinstance(given, dict) and isinstance(wanted, dict) and given.keys() != wanted.keys():
        return f"{subject} should have the labels {', '.join(map(repr, wanted))}."
    return None


def _selection(answer: Any) -> set[Any]:
    """Read letters and numbers as people write them: "(c)", "a, d", "ad", "a and d" or "31"."""
    items, chosen = plain(answer), set[Any]()
    for item in items if isinstance(items, list) else [items]:
        if isinstance(item, str):
            marks = re.findall(r"[^\W\d]|\d+(?:\.\d+)?", re.sub(r"\band\b", "", item))
            chosen |= {mark if mark.isalpha() else float(mark) for mark in marks}
        else:
            chosen.add(item if isinstance(item, Real) else None)
    return chosen
