"""Checks for the exercises on interpretability, time and cost."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.tree import DecisionTreeRegressor

import helpers as hp
from helpers._arrays import Floats, Indices
from helpers._estimators import parts

from . import Check, Choice, Function, Judge, Value

Predict = Callable[[Floats], Floats]


def hours(fits: int, rows: int, power: float = 1.5) -> float:
    return fits * 16 * (rows / 20_000) ** power / 3600


def error_after(predict: Predict, X: Floats, y: Floats, columns: Any, order: Indices) -> float:
    shuffled = X.copy()
    shuffled[:, columns] = X[order][:, columns]
    return float(np.mean((y - predict(shuffled)) ** 2))


def rise(predict: Predict, X: Floats, y: Floats, columns: Any, order: Indices) -> float:
    return error_after(predict, X, y, columns, order) - float(np.mean((y - predict(X)) ** 2))


def model_and_block(rng: np.random.Generator) -> tuple[Predict, Floats, Floats, Any, Indices]:
    X, slopes = rng.normal(size=(40, 5)), rng.uniform(1, 2, 5)
    columns = sorted(rng.choice(5, int(rng.integers(2, 4)), replace=False).tolist())
    y = X @ slopes + rng.normal(size=40)
    return lambda rows: rows @ slopes, X, y, columns, rng.permutation(40)


NAMED = ("polynomial", "tree", "forest", "network")
FAMILIES = {"tree": "TreeRegressor", "forest": "Forest|ExtraTrees|Bagging", "network": "MLP"}
MISNAMED = "is another kind of learner than its name says."
NOT_FIVE = "Hand in a dict of five learners: polynomial, tree, forest, network and one more."
OVERFITS = "follows the noise in its training rows. Hold it back, or tune it."
UNDERFITS = "misses even its training rows. Give it more freedom, or scale its data."


def judge_entrants(learners: Any) -> str | None:
    if not isinstance(learners, Mapping) or len(learners) != 5:
        return NOT_FIVE
    if not set(NAMED) <= {str(name).casefold() for name in learners}:
        return NOT_FIVE
    toy = hp.load("toy")
    X, y = toy[["X"]].to_numpy(), toy["Y"].to_numpy()
    for name, learner in learners.items():
        fitted = clone(learner).fit(X, y)
        if not hp.true_error(fitted, hp.toy_process(), loss="squared") < 300:
            overfits = np.mean((y - fitted.predict(X)) ** 2) < 14**2
            return f"The entry {name!r} {OVERFITS if overfits else UNDERFITS}"
    for name, learner in learners.items():
        kinds = [type(part) for part, _ in parts(learner)]
        known = all(kind.__module__.startswith(("sklearn", "helpers")) for kind in kinds)
        family = FAMILIES.get(str(name).casefold(), "")
        if known and not any(re.search(family, kind.__name__) for kind in kinds):
            return f"The entry {name!r} {MISNAMED}"
    return None


def entrants(**changes: Any) -> dict[str, Any]:
    return {name: hp.PolynomialRegression(3) for name in (*NAMED, "one more")} | changes


CHECKS: dict[str, Check] = {
    "17.1": Value(
        hours(300, 80_000) + hours(5, 100_000),
        parts=["Hours of fitting"],
        rtol=0.04,  # with or without the refits
        mistakes={
            "No inner fit sees all the rows.": hours(305, 125_000),
            "The inner folds divide the outer training rows again.": hours(305, 100_000),
            "The time is not proportional to the rows. Compare the two timings.": (
                hours(305, 80_000, power=1)
            ),
            "The whole search is repeated in each outer fold.": hours(61, 80_000),
            "Within an outer fold, each candidate is fitted once for every inner fold.": (
                hours(60, 100_000)
            ),
            "That includes a last search on all the rows. Count only the nested folds.": (
                hours(300, 80_000) + hours(65, 100_000) + hours(1, 125_000)
            ),
            "That is in seconds. Give hours.": 3600 * hours(305, 80_000),
        },
    ),
    "17.2": Function(
        rise,
        model_and_block,
        mistakes={
            "That is the error after the shuffle. How much of it was there before?": error_after,
            "The importance is the error after the shuffle less the error before.": (
                lambda *given: -rise(*given)
            ),
            "Shuffle the columns at the same time. Their separate importances do not add up.": (
                lambda predict, X, y, columns, order: sum(
                    rise(predict, X, y, [column], order) for column in columns
                )
            ),
            "Leave the other columns where they are.": (
                lambda predict, X, y, columns, order: rise(predict, X, y, slice(None), order)
            ),
        },
    ),
    "17.3": Choice(
        "b",
        options="abcd",
        mistakes={
            "Change one patient's dose, and see whether the prediction stays put.": "a",
            "The doses were assigned at random, so they are unrelated to the marker.": "c",
            "Even the truth has a level partial dependence here. Work it out.": "d",
        },
    ),
    "17.4": Judge(
        judge_entrants,
        mistakes={
            NOT_FIVE: {"polynomial": hp.PolynomialRegression(3)},
            MISNAMED: entrants(),
            OVERFITS: entrants(tree=DecisionTreeRegressor()),
            UNDERFITS: entrants(polynomial=hp.PolynomialRegression(1)),
        },
    ),
}
