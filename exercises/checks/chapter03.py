"""Checks for the exercises on model families."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from helpers._arrays import Array, Estimator, Floats

from . import Check, Choice, Judge, Value, attempt

Rows = tuple[Floats, Array]
ROUNDS, WINS_NEEDED = 5, 4
SIZES = (300, 300, 5000)  # training, validation and test rows

WRONG_SHAPE = "Return X, with n rows and two columns, and then y, with n classes."
OFF_THE_SQUARE = "Both inputs must lie between 0 and 1."
NOT_TWO_CLASSES = "The classes must be 0 and 1, and both must appear."
NOT_FRESH = "Your recipe gives the same rows every time. Draw them with the rng that it is given."


def entrants() -> dict[str, list[Estimator]]:
    """Return each learner's settings, as the worksheet lists them."""
    network = partial(
        MLPClassifier, [10], activation="tanh", solver="lbfgs", max_iter=5000, random_state=0
    )
    return {
        "logistic": [LogisticRegression()],
        "neighbours": [KNeighborsClassifier(k) for k in (1, 5, 25)],
        "network": [make_pipeline(StandardScaler(), network(alpha=a)) for a in (0.03, 0.3)],
        "tree": [DecisionTreeClassifier(max_leaf_nodes=n, random_state=0) for n in (4, 16, 64)],
    }


def fault_in(rows: Any, n: int) -> str | None:
    if len(rows) != 2 or np.shape(rows[0]) != (n, 2) or np.shape(rows[1]) != (n,):
        return WRONG_SHAPE
    X, y = map(np.asarray, rows)
    if not ((X >= 0) & (X <= 1)).all():
        return OFF_THE_SQUARE
    return None if set(y) == {0, 1} else NOT_TWO_CLASSES


def error_rates(training: Rows, validation: Rows, test: Rows) -> dict[str, float]:
    rates = {}
    for name, settings in entrants().items():
        # A network that runs out of steps on a reader's data competes as it stands.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fits = [learner.fit(*training) for learner in settings]
        rates[name] = 1 - max(fits, key=lambda model: model.score(*validation)).score(*test)
    return rates


def judge_contest(favourite: str, draw: Any) -> str | None:
    rounds = []
    for seed in range(ROUNDS):
        piles = []
        for rng, n in zip(np.random.default_rng(seed).spawn(3), SIZES, strict=True):
            rows = attempt(draw, rng, n)
            if fault := fault_in(rows, n):
                return fault
            piles.append((np.asarray(rows[0], dtype=float), np.asarray(rows[1], dtype=int)))
        if np.array_equal(piles[0][0], piles[1][0]):
            return NOT_FRESH
        rounds.append(error_rates(*piles))
    rates = pd.DataFrame(rounds)
    wins = (rates[favourite] < rates.drop(columns=favourite).min(axis=1)).sum()
    if wins >= WINS_NEEDED:
        return None
    means = ", ".join(f"{name} {rate:.1%}" for name, rate in rates.mean().items())
    return (
        f"Your favourite won {wins} of {ROUNDS} rounds, and needs {WINS_NEEDED}. "
        f"The mean error rates were: {means}. {ADVICE[favourite]}"
    )


ADVICE = {
    "logistic": "Its rivals can draw a line too. What would tempt them to draw something else?",
    "neighbours": "What can it follow that a few units or a few cuts cannot?",
    "network": "What shape is beyond a line, awkward for boxes, and yet simple?",
    "tree": "Which boundaries can it draw exactly, and what can it ignore?",
}


def square(rule: Callable[[Floats], Array], side: float = 1) -> Callable[..., Rows]:
    """Return a recipe that scatters rows over a square and classes them by a rule."""

    def draw(rng: np.random.Generator, n: int) -> Rows:
        X = side * rng.random((n, 2))
        return X, rule(X)

    return draw


def below_diagonal(X: Floats) -> Array:
    return X.sum(axis=1) < 1


def contest(favourite: str, loser: Callable[[Floats], Array] = below_diagonal) -> Judge:
    return Judge(
        partial(judge_contest, favourite),
        mistakes={
            ADVICE[favourite]: square(loser),
            WRONG_SHAPE: lambda rng, n: rng.random((n, 3)),
            OFF_THE_SQUARE: square(below_diagonal, side=2),
            NOT_TWO_CLASSES: square(lambda X: X[:, 0]),
            NOT_FRESH: lambda rng, n: square(below_diagonal)(np.random.default_rng(0), n),
        },
    )


CHECKS: dict[str, Check] = {
    "3.1": Value(
        [4.4, 3.0],
        parts=["Error of five trees", "Error of endlessly many"],
        mistakes={
            "That would hold if the errors were independent. Add the covariances.": [2.0, 0.0],
            "Only the part that the trees do not share is divided among them.": [5.0, 3.0],
            "Each covariance is the correlation times the variance, with no squaring.": [2.72, 0.9],
        },
    ),
    "3.2": Choice(
        {"a", "d"},
        options="abcd",
        mistakes={
            "That one works, by changing the inputs' relative scale. Does any other?": {"a"},
            "Every distance shrinks by the same factor. Who is nearest then?": {"b"},
            "Every row moves by the same amount. How far apart are they then?": {"c"},
            "Standardising has two steps. Which of them changes the distances?": {"c", "d"},
            "That one works. Do any of the others change who is nearest?": {"d"},
            "Does shrinking both inputs alike change who is nearest?": {"a", "b", "d"},
            "Does shifting an input change any distance?": {"a", "c", "d"},
        },
    ),
    "3.3": Value(
        [2, -4, 32],
        parts=["Weight u", "Weight v", "Units in one layer"],
        mistakes={
            "Past the middle both hinges are active, so their slopes add.": [2, -2, 32],
            "A layer does not add two pieces. Sketch the tent of the tent.": [2, -4, 10],
            "Those are the peaks. Each has two sides.": [2, -4, 16],
            "Those are the kinks inside the range. Count the hinge at 0 too.": [2, -4, 31],
        },
    ),
    "3.4a": contest("logistic", loser=lambda X: X.max(axis=1) < 0.7),
    "3.4b": contest("neighbours"),
    "3.4c": contest("network", loser=lambda X: X[:, 0] < 0.5),
    "3.4d": contest("tree"),
}
