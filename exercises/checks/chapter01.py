"""Checks for the exercises on what predictive modelling is."""

from collections.abc import Set
from functools import cache
from typing import Any

import numpy as np
from sklearn.datasets import make_moons
from sklearn.linear_model import LinearRegression
from sklearn.metrics import pairwise_distances_argmin

from helpers._arrays import Array
from helpers.datasets import load

from . import Check, Judge, Value, attempt

NOT_THREE_PILES = "Return three piles of row numbers: training, validation and test."
WRONG_SIZES = "The piles are not of the sizes asked for. Are they in the right order?"
NOT_A_DEAL = "Every row from 0 to n - 1 must be in exactly one pile."
NOT_SHUFFLED = "The piles are the same whatever rng is. Data are often sorted, so shuffle them."


def judge_deal(deal: Any) -> str | None:
    test_piles = []
    for seed, n in enumerate([50, 50, 83]):
        piles = attempt(deal, n, 12, 7, np.random.default_rng(seed))
        piles = [list(pile) if isinstance(pile, Set) else pile for pile in piles]
        if len(piles) != 3 or any(np.ndim(pile) != 1 for pile in piles):
            return NOT_THREE_PILES
        if [len(pile) for pile in piles] != [n - 19, 12, 7]:
            return WRONG_SIZES
        if not np.array_equal(np.sort(np.concatenate(piles)), np.arange(n)):
            return NOT_A_DEAL
        test_piles.append(set(piles[2]))
    return NOT_SHUFFLED if test_piles[0] == test_piles[1] else None


@cache
def reputation_miss(fitted_on: int, known: int, fill: bool = True) -> float:
    """Return the validation miss, given how many shuffled cars earn reputations at each stage."""
    cars = load("auto").sample(frac=1, random_state=0)
    train, validation = cars[:192], cars[192:292]

    def inputs(rows: Any, earners: int) -> Any:
        reputation = rows["name"].map(cars[:earners].groupby("name")["mpg"].mean())
        unknown = train["mpg"].mean() if fill else 0
        return rows[["weight", "year"]].assign(name=reputation.fillna(unknown))

    model = LinearRegression().fit(inputs(train, fitted_on), train["mpg"])
    return float(np.mean(abs(validation["mpg"] - model.predict(inputs(validation, known)))))


NOT_CLASSES = "Give one class, 0 or 1, for each of the 300 rows."
STARS_CHANGED = "The two revealed rows must keep their classes: 0 for the first, 1 for the second."
STILL_HELPS = "The semi-supervised learner is not yet 30 rows worse. What does it assume?"


@cache
def crescents() -> tuple[Array, list[int], Array]:
    """Return each row's crescent, which label spreading predicts; the stars; the nearer star."""
    X, crescent = make_moons(300, noise=0.06, random_state=0)
    stars = [int(np.flatnonzero(crescent == kind)[0]) for kind in (0, 1)]
    return crescent, stars, pairwise_distances_argmin(X, X[stars])


def judge_classes(answer: Any) -> str | None:
    classes = np.ravel(answer)
    if classes.shape != (300,) or not np.isin(classes, [0, 1]).all():
        return NOT_CLASSES
    semi_supervised, stars, supervised = crescents()
    if list(classes[stars]) != [0, 1]:
        return STARS_CHANGED
    harm = np.sum(semi_supervised != classes) - np.sum(supervised != classes)
    return None if harm >= 30 else STILL_HELPS


CHECKS: dict[str, Check] = {
    "1.1": Value(
        [3, 15],
        parts=["Numbers for the line", "Numbers for the tree"],
        mistakes={
            "A line needs somewhere to start, as well as its slopes.": [2, 15],
            "Your friend knows what to predict for each group, but not which a car is in.": [3, 8],
            "How many boundaries does it take to make two groups? And three?": [3, 16],
            "The number of groups is a tuning parameter. What did the learner work out?": [3, 1],
        },
    ),
    "1.2": Judge(
        judge_deal,
        mistakes={
            NOT_THREE_PILES: lambda n, v, t, rng: np.split(rng.permutation(n), [n - t]),
            WRONG_SIZES: lambda n, v, t, rng: np.split(rng.permutation(n), [v, v + t]),
            NOT_A_DEAL: lambda n, v, t, rng: [rng.permutation(n)[:m] for m in (n - v - t, v, t)],
            NOT_SHUFFLED: lambda n, v, t, rng: np.split(np.arange(n), [n - v - t, n - t]),
        },
    ),
    "1.3": Value(
        lambda: reputation_miss(392, 192),
        parts=["Average miss, in miles a gallon"],
        mistakes={
            "That is the colleague's figure. Whose targets went into the new input?": (
                lambda: reputation_miss(392, 392)
            ),
            "The validation cars' own targets are still in their reputations.": (
                lambda: reputation_miss(392, 292)
            ),
            "You have refitted the model. Mark the colleague's own, as it stands.": (
                lambda: reputation_miss(192, 192)
            ),
            "Give an unknown name the training cars' mean, not zero.": (
                lambda: reputation_miss(392, 192, fill=False)
            ),
        },
    ),
    "1.4": Judge(
        judge_classes,
        mistakes={
            NOT_CLASSES: [0, 1],
            STARS_CHANGED: [1] * 300,
            STILL_HELPS: make_moons(300, random_state=0)[1],
        },
    ),
}
