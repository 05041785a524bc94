"""Checks for the exercises on the trial of the estimators."""

from typing import Any

import numpy as np

import helpers as hp
from helpers._arrays import Floats, Indices

from . import Check, Function, Judge, Value


def expected_error(n: int) -> float:
    return (1 + 1 / n) * (n - 2) / (n - 12)


RATIOS = np.array([expected_error(20), expected_error(36)]) / expected_error(40)


def simulated_biases() -> list[float]:
    run = hp.load("trials/estimators").query("setting == 'sparse 40' and job == 'assess'")
    return list(100 * (run[["2-fold", "10-fold"]].mean() / run["truth"].mean() - 1))


def standard_error(values: Floats) -> float:
    return values.std(ddof=1) / np.sqrt(len(values))


def paired_misses(rng: np.random.Generator) -> tuple[Floats, Floats]:
    shared = rng.normal(size=200)
    return shared + rng.normal(0, 0.3, 200), shared + rng.normal(0.2, 0.5, 200)


def fold_predictions(rng: np.random.Generator) -> tuple[Floats, Floats, Floats, Indices]:
    y, folds = rng.normal(size=24), int(rng.integers(3, 5))
    fold = rng.permutation(24) % folds
    return y, y + rng.normal(0, 0.5, 24), y + rng.normal(size=(folds, 24)), fold


def cross_validated(y: Floats, by_fold: Floats, fold: Indices) -> float:
    return float(np.mean((y - by_fold[fold, np.arange(len(y))]) ** 2))


def correction(y: Floats, fitted: Floats, by_fold: Floats) -> float:
    return float(np.mean((y - fitted) ** 2) - np.mean((y - by_fold) ** 2))


def corrected_on_training_rows(y: Floats, fitted: Floats, by_fold: Floats, fold: Indices) -> float:
    trained = fold != np.arange(len(by_fold))[:, None]
    own = np.mean((y - by_fold)[trained] ** 2)
    return float(cross_validated(y, by_fold, fold) + np.mean((y - fitted) ** 2) - own)


NOT_LABELS = "Give a list of at least ten labels, each 0 or 1."
SOMETIMES_RIGHT = "Some row's class still wins the vote after that row is left out."


def judge_labels(labels: Any) -> str | None:
    y = np.asarray(labels, dtype=float)
    if y.ndim != 1 or len(y) < 10 or not np.isin(y, [0, 1]).all():
        return NOT_LABELS
    predicted = (y.sum() - y) / (len(y) - 1) > 0.5
    return SOMETIMES_RIGHT if (predicted == y).any() else None


CHECKS: dict[str, Check] = {
    "14.1": Value(
        list(100 * (RATIOS - 1)),
        parts=["Bias of two folds, in %", "Bias of ten folds, in %"],
        atol=0.5,
        mistakes={
            "Give two folds first, and then ten.": list(100 * (RATIOS[::-1] - 1)),
            "Those are the trial's figures, luck and all. Use the formula.": simulated_biases,
            "Give percentages, not shares.": list(RATIOS - 1),
            "That is the mean estimate. The bias is how far it lies above the truth.": (
                list(100 * RATIOS)
            ),
            "Divide by the expected error at all 40 rows, not by the noise variance.": (
                list(100 * (RATIOS - 1) * expected_error(40))
            ),
        },
    ),
    "14.2": Function(
        lambda a, b: standard_error(a**2 - b**2),
        paired_misses,
        rtol=0.004,  # so that either divisor will do
        mistakes={
            "That takes the estimators as independent, but they share their samples.": (
                lambda a, b: np.hypot(standard_error(a**2), standard_error(b**2))
            ),
            "That compares their biases. Square the misses first.": (
                lambda a, b: standard_error(a - b)
            ),
            "Square each miss before you subtract, not after.": (
                lambda a, b: standard_error((a - b) ** 2)
            ),
            "That is the SD for one sample, not the standard error of the mean.": (
                lambda a, b: np.std(a**2 - b**2, ddof=1)
            ),
        },
    ),
    "14.3": Function(
        lambda y, fitted, by, fold: cross_validated(y, by, fold) + correction(y, fitted, by),
        fold_predictions,
        mistakes={
            "That is plain cross-validation. Now add the correction.": (
                lambda y, fitted, by, fold: cross_validated(y, by, fold)
            ),
            "The correction has the wrong sign: it should usually lower the estimate.": (
                lambda y, fitted, by, fold: cross_validated(y, by, fold) - correction(y, fitted, by)
            ),
            "Average the errors of the folds' models, and not their predictions.": (
                lambda y, fitted, by, fold: (
                    cross_validated(y, by, fold) + correction(y, fitted, by.mean(axis=0))
                )
            ),
            "Score each fold's model on all the rows, not just those that it trained on.": (
                corrected_on_training_rows
            ),
        },
    ),
    "14.4": Judge(judge_labels, mistakes={NOT_LABELS: [0, 1], SOMETIMES_RIGHT: [0] * 7 + [1] * 5}),
    "14.5": Value(
        [0.8, -20.0, 100 * 0.2**0.5],
        parts=["Best multiplier", "Bias, in %", "Typical miss, in %"],
        mistakes={
            "That has the least bias, but a smaller multiplier also shrinks the spread.": (
                [1.0, 0.0, 50.0]
            ),
            "The shrunken estimate is too low, so its bias has a sign.": [0.8, 20.0, 44.72],
            "That is the new spread. The typical miss counts the bias too.": [0.8, -20.0, 40.0],
            "The multiplier scales the spread as well as the mean.": [0.8, -20.0, 53.85],
            "Bias and spread add in squares.": [0.8, -20.0, 60.0],
            "Give the bias and the typical miss as percentages.": [0.8, -0.2, 0.4472],
        },
    ),
}
