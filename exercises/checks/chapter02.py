"""Checks for the exercises on the toy regression."""

from typing import Any

import numpy as np

from helpers._arrays import Floats

from . import Check, Choice, Function, Judge, Value, attempt, matches

NOISE = 14.0**2
MEAN_OF_F = -0.2 * 10**2 / 3
MEAN_OF_F_SQUARED = 0.1**2 * 10**6 / 7 + 0.2**2 * 10**4 / 5
VARIANCE_OF_F = MEAN_OF_F_SQUARED - MEAN_OF_F**2


def share_of_largest(losses: Floats, m: int) -> float:
    return np.sort(losses)[-m:].sum() / losses.sum()


def targets_and_predictions(rng: np.random.Generator) -> tuple[Floats, Floats, int]:
    return rng.normal(size=30), rng.normal(size=30), int(rng.integers(1, 6))


MISSES_TRAINING_ROWS = "Its training error is not zero."
POOR_ON_NEW_ROWS = "Its training error is zero, but it is too far from the truth at new inputs."


def judge_memoriser(predict: Any) -> str | None:
    rng = np.random.default_rng(2)
    for _ in range(3):
        truth = np.polynomial.Polynomial(rng.normal(size=4) * [10, 3, 0.3, 0.1])
        x, x_new = rng.uniform(-10, 10, 200), rng.uniform(-10, 10, 2000)
        y = truth(x) + rng.normal(0, 14, len(x))
        if not matches(attempt(predict, x, y, x), y, atol=1e-3):
            return MISSES_TRAINING_ROWS
        predicted = np.ravel(attempt(predict, x, y, x_new))
        if not np.mean((predicted - truth(x_new)) ** 2) < 0.15 * NOISE:
            return POOR_ON_NEW_ROWS
    return None


CHECKS: dict[str, Check] = {
    "2.1": Value(
        NOISE + VARIANCE_OF_F,
        parts=["True mean squared error"],
        mistakes={
            "That is the error against the truth, but new targets are noisy too.": VARIANCE_OF_F,
            "Errors are squared, so the noise adds its variance, not its SD.": 14 + VARIANCE_OF_F,
            "That is the error of predicting zero. Is the mean of Y zero?": (
                NOISE + MEAN_OF_F_SQUARED
            ),
            "That is the root of the mean squared error. Leave it squared.": (
                (NOISE + VARIANCE_OF_F) ** 0.5
            ),
        },
    ),
    "2.2": Function(
        lambda y, predicted, m: share_of_largest((y - predicted) ** 2, m),
        targets_and_predictions,
        rtol=0.005,  # a share may be rounded to three digits
        mistakes={
            "A large error may have either sign. Square the errors before you sort them.": (
                lambda y, predicted, m: (
                    np.sum(np.sort(y - predicted)[-m:] ** 2) / np.sum((y - predicted) ** 2)
                )
            ),
            "Square the errors before you add them up.": (
                lambda y, predicted, m: share_of_largest(abs(y - predicted), m)
            ),
            "Those are the best rows. NumPy sorts from the smallest up.": (
                lambda y, predicted, m: share_of_largest(-((y - predicted) ** 2), m)
            ),
            "Return a share between 0 and 1, not a percentage.": (
                lambda y, predicted, m: 100 * share_of_largest((y - predicted) ** 2, m)
            ),
        },
    ),
    "2.3": Choice(
        "c",
        options="abcd",
        mistakes={
            "The truth is a cubic, and the same learner did well on a random half.": "a",
            "The noise has the same SD at every X. How else do the two halves differ?": "b",
            "The chapter's 200 random splits never came near this. Was this one random?": "d",
        },
    ),
    "2.4": Value(
        [2 * NOISE, 1.25 * NOISE],
        parts=["Limit with one neighbour", "Limit with four neighbours"],
        mistakes={
            "However close the neighbours are, their targets are still noisy.": [NOISE, NOISE],
            "That is the variance of the prediction. The new row has noise too.": [
                NOISE,
                NOISE / 4,
            ],
            "Averaging k rows divides the variance by k, not by its root.": [
                2 * NOISE,
                1.5 * NOISE,
            ],
        },
    ),
    "2.5": Judge(
        judge_memoriser,
        mistakes={
            MISSES_TRAINING_ROWS: lambda x, y, new: np.polynomial.Polynomial.fit(x, y, 3)(new),
            POOR_ON_NEW_ROWS: lambda x, y, new: y[abs(new[:, None] - x).argmin(axis=1)],
        },
    ),
}
