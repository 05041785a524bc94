"""Checks for the exercises on kinds of problem."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.tree import DecisionTreeRegressor

from helpers._arrays import Floats

from . import Check, Choice, Function, Judge, Value, attempt

FAULTY = 1 - 0.6 ** (1 / 20)


def chances_above(rng: np.random.Generator) -> tuple[Floats]:
    """Draw answers that fall as the rating rises, but for one customer whose models disagree."""
    above = -np.sort(-rng.random((6, 4)), axis=1)
    above[0] = above[0, [0, 2, 1, 3]]
    return (above,)


def rating_chances(above: Floats) -> Floats:
    return -np.diff(above, axis=1, prepend=1, append=0)


TREE_UNUSED = "Fit the tree that you are given. The exercise is to mend the reduction."
WRONG_LENGTH = "Return one forecast for each row of future."
LEVEL_MISSING = "Those look like changes. Turn them back into levels."
LEFT_BEHIND = "The forecasts fall behind the series. A tree predicts only targets that it has seen."
NOT_CLOSE = "It keeps up, but not closely enough. Are the test months' inputs like any it has seen?"


def judge_forecast(forecast: Any) -> str | None:
    fits = []

    class WatchedTree(DecisionTreeRegressor):
        def fit(self, *arguments: Any, **options: Any) -> Any:
            fits.append(self)
            return super().fit(*arguments, **options)

    rng, month = np.random.default_rng(4), np.arange(400)
    for rise in (0.2, 0.3, 0.4):
        series = 300 + rise * month + 4 * np.sin(np.pi * month / 6) + rng.normal(0, 0.1, 400)
        windows = sliding_window_view(series, 14)[:, ::-1].copy()
        past, future, real = windows[:280], windows[280:, 1:], windows[280:, 0]
        tree = WatchedTree(min_samples_leaf=5, random_state=0)
        answer = np.ravel(attempt(forecast, tree, past[:, 1:], past[:, 0], future))
        if answer.shape != real.shape:
            return WRONG_LENGTH
        if not fits:
            return TREE_UNUSED
        if answer.mean() < real.mean() / 2:
            return LEVEL_MISSING
        if np.mean(real - answer) > 5:
            return LEFT_BEHIND
        if not np.mean(abs(answer - real)) < np.mean(abs(future[:, 0] - real)) / 2:
            return NOT_CLOSE
    return None


def changes_from_levels(tree: Any, past: Floats, target: Floats, future: Floats) -> Floats:
    return tree.fit(past, target - past[:, 0]).predict(future)


CHECKS: dict[str, Check] = {
    "4.1": Value(
        [FAULTY, 1 - FAULTY / 0.4],
        parts=["Share of all items that are faulty", "Share of blamed items that are sound"],
        mistakes={
            "Give shares between 0 and 1, not percentages.": [100 * FAULTY, 100 - FAULTY / 0.004],
            "Your second number is the sound share of all items. Look only at failed batches.": [
                FAULTY,
                1 - FAULTY,
            ],
            "A failed batch may hold more than one faulty item.": [0.02, 0.95],
            "Your second number counts the blamed items that deserve it.": [FAULTY, FAULTY / 0.4],
            "The second should be a share of the blamed items, not of all items.": [
                FAULTY,
                0.4 - FAULTY,
            ],
        },
    ),
    "4.2": Function(
        rating_chances,
        chances_above,
        mistakes={
            "The signs are reversed: the chance of being above falls as the rating rises.": (
                lambda above: -rating_chances(above)
            ),
            "Those are the middle three ratings. Add the lowest and the highest.": (
                lambda above: rating_chances(above)[:, 1:-1]
            ),
            "You have tidied away the negative chances. Leave them: they show what can go wrong.": (
                lambda above: rating_chances(above).clip(0)
            ),
            "The questions are not independent: a rating above three is also above two.": (
                lambda above: np.insert(above, 0, 1, axis=1) * np.insert(1 - above, 4, 1, axis=1)
            ),
            "Give each customer a row, and each rating a column.": (
                lambda above: rating_chances(above).T
            ),
            "Put the lowest rating in the first column.": (
                lambda above: rating_chances(above)[:, ::-1]
            ),
        },
    ),
    "4.3": Choice(
        "c",
        options="abcd",
        mistakes={
            "Every lag is at least a day old. Look again at the shifts.": "a",
            "The figure comes from test days, and six coefficients have 1,000 rows.": "b",
            "The test was fair, but a score means little alone. Compared with what?": "d",
        },
    ),
    "4.4": Judge(
        judge_forecast,
        mistakes={
            WRONG_LENGTH: lambda tree, past, target, future: tree.fit(past, target).predict(past),
            TREE_UNUSED: lambda tree, past, target, future: future[:, 0],
            LEVEL_MISSING: changes_from_levels,
            LEFT_BEHIND: lambda tree, past, target, future: tree.fit(past, target).predict(future),
            NOT_CLOSE: lambda *given: given[3][:, 0] + changes_from_levels(*given),
        },
    ),
}
