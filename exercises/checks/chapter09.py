"""Checks for the exercises on hold-out and cross-validation."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial
from sklearn.model_selection import KFold

from helpers._arrays import Array, Floats
from helpers.datasets import handbook_rows, load

from . import Check, Judge, Value, attempt

DEGREES = range(1, 11)


@cache
def misses(degree: int, left_out: bool = True) -> Floats:
    """Return a polynomial's leave-one-out errors on the toy data, or its residuals."""
    toy = load("toy")
    x, y = toy["X"].to_numpy(), toy["Y"].to_numpy()
    basis = np.linalg.qr(np.vander(x / 10, degree + 1))[0]
    residuals = y - basis @ (basis.T @ y)
    return residuals / (1 - (basis**2).sum(axis=1)) if left_out else residuals


def errors(left_out: bool = True) -> Floats:
    return np.array([np.mean(misses(degree, left_out) ** 2) for degree in DEGREES])


def ten_fold_error(degree: int) -> float:
    """Return the estimate of ``compare`` when it is left to its default folds."""
    x, y = load("toy")[["X", "Y"]].to_numpy().T
    splits = KFold(10, shuffle=True, random_state=0).split(x)
    missed = [y[test] - Polynomial.fit(x[fit], y[fit], degree)(x[test]) for fit, test in splits]
    return float(np.mean(np.concatenate(missed) ** 2))


def prediction(degree: int, half: bool = False) -> float:
    toy = load("toy")
    rows = toy.iloc[handbook_rows("toy")[0]] if half else toy
    return float(Polynomial.fit(rows["X"], rows["Y"], degree)(9.0))


NOT_FOLDS = "Return one fold number for each row, from 0 to K - 1."
UNEVEN_CLASS = "Some class is not spread evenly over the folds."
UNEVEN_SIZES = "Each class is spread evenly, but the same folds get all the spare rows."
NOT_RANDOM = "Another generator put the same rows together. Shuffle the rows before you deal."


def judge_folds(deal: Any) -> str | None:
    rng = np.random.default_rng(9)
    for folds, counts in [(5, [31, 11, 6]), (4, [37, 9]), (10, [53, 23, 12, 3])]:
        labels = rng.permutation(np.repeat(np.arange(len(counts)), counts))
        deals = [np.asarray(attempt(deal, labels, folds, child)) for child in rng.spawn(2)]
        for fold in deals:
            if fold.shape != labels.shape or not set(fold.tolist()) <= set(range(folds)):
                return NOT_FOLDS
            table = np.zeros((len(counts), folds))
            np.add.at(table, (labels, fold.astype(int)), 1)
            if np.ptp(table, axis=1).max() > 1:
                return UNEVEN_CLASS
            if np.ptp(table.sum(axis=0)) > 1:
                return UNEVEN_SIZES
        if np.array_equal(*(fold[:, None] == fold for fold in deals)):
            return NOT_RANDOM
    return None


def deal_each_class_afresh(labels: Array, folds: int, rng: np.random.Generator) -> Array:
    fold = np.empty(len(labels), dtype=int)
    for label in np.unique(labels):
        fold[labels == label] = rng.permutation(np.sum(labels == label)) % folds
    return fold


CHECKS: dict[str, Check] = {
    "9.1": Value(
        lambda: np.sqrt(np.mean(misses(3) ** 2)),
        parts=["Leave-one-out RMSE"],
        mistakes={
            "That is the mean absolute error again. Take the root last.": (
                lambda: np.mean(abs(misses(3)))
            ),
            "That is the mean squared error. Now take its root.": lambda: np.mean(misses(3) ** 2),
            "That is the training RMSE. Each row must be left out of its own fit.": (
                lambda: np.sqrt(np.mean(misses(3, left_out=False) ** 2))
            ),
        },
    ),
    "9.2a": Value(
        errors,
        parts=[f"Degree {degree}" for degree in DEGREES],
        mistakes={
            "Those are training errors. Each row must be left out of its own fit.": (
                lambda: errors(left_out=False)
            ),
            "Those come from ten folds. Leave out one row at a time.": (
                lambda: [ten_fold_error(degree) for degree in DEGREES]
            ),
            "Those are in order of merit. Put them in order of degree.": lambda: np.sort(errors()),
            "scikit-learn negates its losses. Change the sign.": lambda: -errors(),
            "Give the mean squared errors, not their roots.": lambda: np.sqrt(errors()),
        },
    ),
    "9.2b": Value(
        lambda: prediction(3),
        rtol=0.001,
        parts=["Prediction at X = 9"],
        mistakes={
            "That is the degree. Give the final model's prediction.": 3,
            "That degree has the lowest training error. Choose by the errors of part (a).": (
                lambda: prediction(10)
            ),
            "That is chapter 2's fit to half of the data. Refit to all the rows.": (
                lambda: prediction(3, half=True)
            ),
            "That is the truth, which you would not know. Give your model's prediction.": 56.7,
            **{
                f"That is what degree {degree} predicts. Is its error the lowest in part (a)?": (
                    partial(prediction, degree)
                )
                for degree in DEGREES
                if degree not in (3, 10)
            },
        },
    ),
    "9.3": Judge(
        judge_folds,
        mistakes={
            NOT_FOLDS: lambda labels, folds, rng: rng.permutation(len(labels)) % folds + 1,
            UNEVEN_CLASS: lambda labels, folds, rng: rng.permutation(len(labels)) % folds,
            UNEVEN_SIZES: deal_each_class_afresh,
            NOT_RANDOM: lambda labels, folds, rng: labels.argsort().argsort() % folds,
        },
    ),
    "9.4": Value(
        27,
        parts=["Training rows"],
        mistakes={
            "Each input left out adds the square of its coefficient to the noise.": 15,
            "The small model has coefficients to estimate too, so its curve is not flat.": 31,
            "That solves the equation, but neither model can be fitted to so few rows.": 1,
        },
    ),
    "9.5": Value(
        [9.375, -1.0],
        parts=["Leave-one-out MSE", "Correlation"],
        mistakes={
            "That is the training error. Each row must be left out of its own mean.": [6.0, 0.0],
            "The correlation is right, but your error is the training error.": [6.0, -1.0],
            "The error is right. Write out the five predictions: are they all the same?": [
                9.375,
                0.0,
            ],
            "The error is right. Does leaving out a high target raise the mean, or lower it?": [
                9.375,
                1.0,
            ],
            "Divide each residual by one minus its leverage before you square it.": [7.5, -1.0],
            "That is the sum of the squared errors. Give their mean.": [46.875, -1.0],
        },
    ),
}
