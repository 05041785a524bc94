"""Checks for the exercises on the computers price study."""

from functools import cache, partial

import numpy as np
from scipy.stats import rankdata

import helpers as hp
from helpers._arrays import Array, Floats

from . import Check, Choice, Function, Value


def scores_and_sizes(rng: np.random.Generator) -> tuple[Floats, Array]:
    return rng.uniform(200, 400, 6), rng.integers(20, 200, 6)


def rows_with_ties(rng: np.random.Generator) -> tuple[Array, Floats, Array, int]:
    X = rng.integers(0, 5, (60, 3))
    return X, rng.normal(2000, 500, len(X)), rng.integers(0, 5, 3), int(rng.integers(2, 9))


def mean_of_nearest(X: Array, y: Floats, x: Array, k: int, ties: str, power: int = 2) -> float:
    chosen = rankdata((abs(X - x) ** power).sum(axis=1), method=ties) <= k
    return y[chosen].mean()


def first_k_sorted(X: Array, y: Floats, x: Array, k: int) -> float:
    """Take tied rows as NumPy's default sort leaves them, which need not be in their own order."""
    return y[np.linalg.norm(X - x, axis=1).argsort()[:k]].mean()


@cache
def row_losses() -> tuple[Floats, Floats]:
    """Return each main row's squared error, for one and for two neighbours."""
    main = hp.load("computers").iloc[hp.handbook_rows("computers")[0]]
    X = np.c_[main[["speed", "hd", "ram", "screen"]], main[["cd", "multi"]] == "yes"]
    y, losses = main["price"].to_numpy(), np.empty((2, len(main)))
    for train, test in hp.handbook_folds()[:10]:
        for k in (1, 2):
            model = hp.NeighborsRegressor(k).fit(X[train], y[train])
            losses[k - 1, test] = (y[test] - model.predict(X[test])) ** 2
    return losses[0], losses[1]


def rows_needed(standard_errors: int = 2, paired: bool = True) -> float:
    one, two = row_losses()
    variance = np.var(two - one) if paired else one.var() + two.var()
    return standard_errors**2 * variance / np.mean(two - one) ** 2


CHECKS: dict[str, Check] = {
    "15.1": Function(
        lambda scores, sizes: np.sqrt(np.average(scores**2, weights=sizes)),
        scores_and_sizes,
        mistakes={
            "That is the mean of the folds, which caret reports.": lambda s, n: s.mean(),
            "Roots cannot be averaged. Go back to squared errors first.": (
                lambda s, n: np.average(s, weights=n)
            ),
            "A larger fold holds more of the rows, so it must count for more.": (
                lambda s, n: np.sqrt(np.mean(s**2))
            ),
            "That is the pooled MSE. One step remains.": lambda s, n: np.average(s**2, weights=n),
        },
    ),
    "15.2": Function(
        partial(mean_of_nearest, ties="min"),
        rows_with_ties,
        trials=10,
        mistakes={
            "That takes exactly k rows, and drops the others that tie with the last.": (
                partial(mean_of_nearest, ties="ordinal")
            ),
            "That takes the first k of the sorted rows, and so splits a tie.": first_k_sorted,
            "That reaches one row too far. Places in an array count from zero.": (
                lambda X, y, x, k: mean_of_nearest(X, y, x, k + 1, ties="min")
            ),
            "That takes the k smallest distinct distances. Count rows, not distances.": (
                partial(mean_of_nearest, ties="dense")
            ),
            "Use the straight-line distance, which squares each difference.": (
                partial(mean_of_nearest, ties="min", power=1)
            ),
        },
    ),
    "15.3": Choice(
        "b",
        options="abcd",
        mistakes={
            "More rows to learn from should help, if anything. Change one thing at a time.": "a",
            "Our ten repeats differ by far less than this. Try it, and see.": "c",
            "Read their last line again. What does it do with the ten scores?": "d",
        },
    ),
    "15.4": Value(
        rows_needed,
        parts=["Hold-out rows"],
        rtol=0.05,
        mistakes={
            "That treats the two scores as independent, but both come from the same rows.": (
                lambda: rows_needed(paired=False)
            ),
            "With that many rows the gap is only one standard error.": lambda: rows_needed(1),
            "Square the two as well when you solve for the rows.": lambda: rows_needed() / 2,
            "A standard error shrinks with the root of the number of rows.": (
                lambda: np.sqrt(rows_needed())
            ),
        },
    ),
}
