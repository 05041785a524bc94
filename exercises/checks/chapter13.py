"""Checks for the exercises on intervals."""

from typing import Any

import numpy as np

from . import Check, Choice, Function, Judge, Value, attempt

ROWS_FOR_ONE_ERROR = 0.1 * 0.9 / 0.01**2


def disagreements(rng: np.random.Generator) -> tuple[int, int, int]:
    return int(rng.integers(30, 60)), int(rng.integers(5, 20)), int(rng.integers(100, 300))


def gap_variance(only_a: int, only_b: int, m: int) -> float:
    return (only_a + only_b) / m - ((only_a - only_b) / m) ** 2


ONE_EACH = "Return one half-width for each of x_new."
TOO_NARROW = "Too few new rows are covered, even over the whole range."
TOO_WIDE = "Too many new rows are covered: the intervals are wider than they need be."
UNEVEN = "The coverage is right on average, but not within each third."


def judge_half_widths(half_widths: Any) -> str | None:
    rng = np.random.default_rng(13)
    for noise_at_knots in ([1, 5, 10], [40, 10, 4], [0.1, 1, 0.1]):
        covered = np.zeros(3)
        for _ in range(10):  # averaged, as any one set of held-out rows may be unlucky
            x = rng.random(1800)
            errors = np.abs(rng.normal(0, np.interp(x, [0, 0.5, 1], noise_at_knots)))
            widths = np.ravel(attempt(half_widths, x[:600], errors[:600], x[600:]))
            if len(widths) != 1200:
                return ONE_EACH
            third = (3 * x[600:]).astype(int)
            covered += np.bincount(third, errors[600:] <= widths) / np.bincount(third) / 10
        if covered.mean() < 0.86:
            return TOO_NARROW
        if covered.mean() > 0.94:
            return TOO_WIDE
        if np.abs(covered - 0.9).max() > 0.04:
            return UNEVEN
    return None


CHECKS: dict[str, Check] = {
    "13.1": Value(
        1.96**2 * ROWS_FOR_ONE_ERROR,
        parts=["Test rows"],
        rtol=0.045,  # so that 2 may stand for 1.96
        mistakes={
            "That makes the standard error one point, and so the margin two points either way.": (
                ROWS_FOR_ONE_ERROR
            ),
            "That quantile leaves 5% in each tail. The two tails must share it.": (
                1.645**2 * ROWS_FOR_ONE_ERROR
            ),
            "One point either way is the margin, not the whole width.": (
                4 * 1.96**2 * ROWS_FOR_ONE_ERROR
            ),
            "That is for an error rate of one half. Use the rate that you expect.": (
                1.96**2 * 0.25 / 0.01**2
            ),
            "Square the normal quantile too when you solve for m.": 1.96 * ROWS_FOR_ONE_ERROR,
        },
    ),
    "13.2": Function(
        lambda a, b, m: np.sqrt(gap_variance(a, b, m) / m),
        disagreements,
        rtol=0.006,  # so that m - 1 may stand for m
        mistakes={
            "That is the SD of one row's difference, not of their mean.": (
                lambda a, b, m: np.sqrt(gap_variance(a, b, m))
            ),
            "That is a variance. Take its root.": lambda a, b, m: gap_variance(a, b, m) / m,
            "That is right only if the mean difference is zero. Take off its square.": (
                lambda a, b, m: np.sqrt(a + b) / m
            ),
            "That takes the two counts as independent, but no row can be in both.": (
                lambda a, b, m: np.sqrt(a * (1 - a / m) + b * (1 - b / m)) / m
            ),
        },
    ),
    "13.3": Choice(
        "c",
        options="abcd",
        mistakes={
            "More shuffles would make the p-value smaller still. Why?": "a",
            "The splitter has a fixed seed, so both models do get the same folds.": "b",
            "Chance seldom gives one in a million. Try it on ten more samples.": "d",
        },
    ),
    "13.4": Judge(
        judge_half_widths,
        mistakes={
            ONE_EACH: lambda x, errors, new: np.quantile(errors, 0.9),
            TOO_NARROW: lambda x, errors, new: np.full(len(new), errors.mean()),
            TOO_WIDE: lambda x, errors, new: np.full(len(new), errors.max()),
            UNEVEN: lambda x, errors, new: np.full(len(new), np.quantile(errors, 0.9)),
        },
    ),
    "13.5": Value(
        [0.928, 0.128, 0.29],
        parts=["Variance of the mean", "Expected naive estimate", "Right multiplier"],
        mistakes={
            "That takes the scores as independent. Add in their covariances.": [0.16, 0.16, 0.04],
            "The scores' spread about their own mean misses the luck that they all share.": (
                [0.928, 0.16, 0.232]
            ),
            "Each score has a covariance with 24 others, and not with 25.": [0.96, 0.128, 0.3],
            "The last part multiplies the scores' variance itself, before any division by 25.": (
                [0.928, 0.128, 7.25]
            ),
        },
    ),
}
