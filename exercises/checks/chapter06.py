"""Checks for the exercises on judging classifiers."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from helpers._arrays import Array, Floats
from helpers.datasets import load

from . import Check, Function, Judge, Value, attempt, matches

TRUE_POSITIVES, WELL = 0.9 / 200, 199 / 200
PRECISION = TRUE_POSITIVES / (TRUE_POSITIVES + 0.05 * WELL)
RATE_NEEDED = TRUE_POSITIVES / WELL


@cache
def areas() -> dict[str, float]:
    cards = load("default")
    X = np.column_stack([cards.balance / 1000, cards.student.eq("Yes")])
    y = cards.default.eq("Yes").to_numpy()
    chance = LinearDiscriminantAnalysis().fit(X[::2], y[::2]).predict_proba(X[1::2])[:, 1]
    scores = {"chances": chance, "classes": chance > 0.5, "reversed": 1 - chance}
    return {name: roc_auc_score(y[1::2], score) for name, score in scores.items()}


def scale_odds(chance: Floats, factor: float) -> Floats:
    return factor * chance / (factor * chance + 1 - chance)


def chances_and_share(rng: np.random.Generator) -> tuple[Floats, float]:
    return rng.uniform(0.05, 0.95, 12), float(rng.uniform(0.05, 0.5))


def f1(y: Array, flagged: Array) -> float:
    return float(2 * np.sum(y & flagged) / (y.sum() + flagged.sum()))


def best_if_above(y: Array, chance: Floats) -> float:
    return max(chance, key=lambda t: f1(y, chance > t))


def most_accurate(y: Array, chance: Floats) -> float:
    return max(chance, key=lambda t: np.sum((chance >= t) == y))


def best_row_by_row(y: Array, chance: Floats) -> float:
    order = np.argsort(-chance)
    return chance[order][np.argmax(y[order].cumsum() / (np.arange(1, len(y) + 1) + y.sum()))]


UNTIED_TRIALS = 6
SCORE_FOR_THRESHOLD = "That is the best F1. Return the threshold that gives it."
STRICTLY_ABOVE = "A row whose chance equals the threshold is flagged too."
BY_ACCURACY = "That threshold has the best accuracy, which is not the same as the best F1."
SPLITS_TIES = (
    "It works while the chances all differ. Rows that share a chance are flagged together."
)


def judge_threshold(choose: Any) -> str | None:
    """Accept any threshold that reaches the best F1, since several may tie."""
    rng = np.random.default_rng(6)
    right, mistaken = [], dict.fromkeys([SCORE_FOR_THRESHOLD, STRICTLY_ABOVE, BY_ACCURACY], True)
    for trial in range(18):
        chance = rng.beta(1, 3, 80)
        chance = chance if trial < UNTIED_TRIALS else chance.round(1)
        y = rng.random(80) < chance
        threshold = attempt(choose, y, chance)
        if np.ndim(threshold) or isinstance(threshold, str):
            return "Return one number, the threshold."
        best = max(f1(y, chance >= t) for t in chance)
        right.append(matches(f1(y, chance >= threshold), best))
        accuracy = np.sum((chance >= most_accurate(y, chance)) == y)
        mistaken[SCORE_FOR_THRESHOLD] &= matches(threshold, best)
        mistaken[STRICTLY_ABOVE] &= matches(f1(y, chance > threshold), best)
        mistaken[BY_ACCURACY] &= bool(np.sum((chance >= threshold) == y) == accuracy)
    if all(right):
        return None
    if all(right[:UNTIED_TRIALS]):
        return SPLITS_TIES
    otherwise = "Another threshold has a higher F1. Try a small case by hand."
    return next((message for message, made in mistaken.items() if made), otherwise)


WRONG_FORM = "Hand in 100 whole numbers from -100 to 100, and 100 classes, with both 0 and 1."
NO_GOOD_CUT = "No single cut gets as few as 5 rows wrong."
SURROGATE_COPES = "There is a good cut, but logistic regression gets fewer than 30 rows wrong."
CLASSES = np.repeat([0, 1], 50)


def judge_data(data: Any) -> str | None:
    x, y = (np.ravel(column).astype(float) for column in data)
    if not (len(x) == len(y) == 100 and np.isin(x, range(-100, 101)).all() and set(y) == {0, 1}):
        return WRONG_FORM
    wrong = ((x > np.unique(x)[:, None]) != y).sum(axis=1)
    if min(wrong.min(), 100 - wrong.max()) > 5:  # either class may lie above the cut
        return NO_GOOD_CUT
    fit = LogisticRegression().fit(x[:, None], y)
    return SURROGATE_COPES if np.sum(fit.predict(x[:, None]) != y) < 30 else None


CHECKS: dict[str, Check] = {
    "6.1": Value(
        [PRECISION, RATE_NEEDED],
        rtol=0.01,
        parts=["Precision", "False positive rate needed"],
        mistakes={
            "That would be so if half of the people were ill.": [0.9 / 0.95, 0.9],
            "Precision divides by all the alarms, and not only the false ones.": [
                TRUE_POSITIVES / (0.05 * WELL),
                RATE_NEEDED,
            ],
            "Give shares between 0 and 1, not percentages.": [100 * PRECISION, 100 * RATE_NEEDED],
            "The precision is right. For the rate, remember that the test misses some cases.": [
                PRECISION,
                1 / 199,
            ],
        },
    ),
    "6.2": Value(
        lambda: areas()["chances"],
        parts=["AUC on the test rows"],
        mistakes={
            "That is the colleague's figure. What does predict return?": lambda: areas()["classes"],
            "The ranking is upside down. Which class is your column for?": (
                lambda: areas()["reversed"]
            ),
        },
    ),
    "6.3": Function(
        scale_odds,
        chances_and_share,
        mistakes={
            "A row that is certain to be positive should stay so. Work with the odds.": (
                lambda chance, kept: chance * kept
            ),
            "That raises the chances, but they were too high already.": (
                lambda chance, kept: scale_odds(chance, 1 / kept)
            ),
            "Those are the right odds. Turn them back into chances.": (
                lambda chance, kept: kept * chance / (1 - chance)
            ),
        },
    ),
    "6.4": Judge(
        judge_threshold,
        mistakes={
            SCORE_FOR_THRESHOLD: lambda y, chance: max(f1(y, chance >= t) for t in chance),
            STRICTLY_ABOVE: best_if_above,
            BY_ACCURACY: most_accurate,
            SPLITS_TIES: best_row_by_row,
        },
    ),
    "6.5": Judge(
        judge_data,
        mistakes={
            WRONG_FORM: (np.arange(100) / 1000, CLASSES),
            NO_GOOD_CUT: (np.arange(100) % 2, CLASSES),
            SURROGATE_COPES: (np.arange(100) - 50, CLASSES),
        },
    ),
    "6.6": Value(
        [0.75, 0.18],
        parts=["AUC", "Brier score"],
        mistakes={
            "Knowing a grade's chance is not knowing which of its customers default.": [1.0, 0.0],
            "You have counted the tied pairs as wrong. What would a coin make of them?": [
                0.615,
                0.18,
            ],
            "You have counted the tied pairs as right, but the model cannot order them.": [
                0.885,
                0.18,
            ],
            "You have left out the tied pairs. They count too.": [12_300 / 14_600, 0.18],
            "Your Brier score is the base rate's. Give each grade its own chance.": [0.75, 2 / 9],
            "Your Brier score adds up the three grades. Take their mean.": [0.75, 0.54],
            "Your Brier score counts each miss twice, once for each class.": [0.75, 0.36],
        },
    ),
}
