"""Checks for the exercises on optimism and information criteria."""

from collections.abc import Callable

import numpy as np
from scipy.stats import chi2

from helpers._arrays import Floats
from helpers.datasets import load

from . import Check, Function, Value

Fitted = Callable[[Floats], Floats]
MEAN_ABSOLUTE = np.sqrt(2 / np.pi)  # of a standard normal variable
STEP = 1e-4


def admission(bic_price: float) -> list[float]:
    return [chi2.sf(2, 1), chi2.sf(bic_price, 1)]


def aic(inputs: list[str], complete_rows: bool) -> float:
    """Return the AIC of least squares for the cars' fuel economy, as statsmodels counts it."""
    cars = load("auto")
    cars["ledger"] = np.random.default_rng(0).normal(size=len(cars))
    if complete_rows:
        cars = cars[np.arange(len(cars)) % 10 > 0]
    n = len(cars)
    design = np.column_stack([np.ones(n), cars[inputs]])
    rss = np.linalg.lstsq(design, cars["mpg"].to_numpy())[1][0]
    return n * (np.log(2 * np.pi * rss / n) + 1) + 2 * design.shape[1]


def ledger_change(same_rows: bool = True) -> float:
    return aic(["weight", "ledger"], True) - aic(["weight"], same_rows)


def slopes(fitted: Fitted, y: Floats) -> Floats:
    """Return how each fitted value (a column) answers a nudge to each target (a row)."""
    return np.array([fitted(y + nudge) - fitted(y) for nudge in STEP * np.eye(len(y))]) / STEP


def learner_and_targets(rng: np.random.Generator) -> tuple[Fitted, Floats]:
    """Draw a learner that is not linear, so that only nudging counts its freedom."""
    columns = np.linalg.qr(rng.normal(size=(12, 6)))[0]
    return (lambda y: columns @ np.tanh(columns.T @ y)), rng.normal(size=12)


def absolute_optimism(training_variance: float, fresh_variance: float) -> float:
    return MEAN_ABSOLUTE * (np.sqrt(fresh_variance) - np.sqrt(training_variance))


CHECKS: dict[str, Check] = {
    "8.1": Value(
        admission(np.log(1000)),
        rtol=0.02,
        atol=0.0005,
        parts=["Chance that AIC lets it in", "Chance that BIC lets it in"],
        mistakes={
            "BIC's logarithm is the natural one.": admission(3),
            "Those are the chances that the input is kept out.": [
                1 - chance for chance in admission(np.log(1000))
            ],
            "Give AIC's chance first.": admission(np.log(1000))[::-1],
            "Give chances between 0 and 1, not percentages.": [
                100 * chance for chance in admission(np.log(1000))
            ],
        },
    ),
    "8.2": Value(
        ledger_change,
        atol=0.05,
        parts=["Change in AIC"],
        mistakes={
            "That is the colleague's figure. Did both fits see the same rows?": (
                lambda: ledger_change(same_rows=False)
            ),
            "Subtract the other way round: with the ledger, minus without it.": (
                lambda: -ledger_change()
            ),
            "That is the change in -2 log-likelihood. AIC also charges for the input.": (
                lambda: ledger_change() - 2
            ),
        },
    ),
    "8.3": Function(
        lambda fitted, y: np.trace(slopes(fitted, y)),
        learner_and_targets,
        rtol=0.005,
        mistakes={
            "Add the rows' fractions up. Do not average them.": (
                lambda fitted, y: np.trace(slopes(fitted, y)) / len(y)
            ),
            "Nudge one target at a time, and watch only that row's fitted value.": (
                lambda fitted, y: slopes(fitted, y).sum()
            ),
            "The nudges are piling up. Start each one from the original targets.": (
                lambda fitted, y: np.triu(slopes(fitted, y)).sum()
            ),
            "Divide each move by the step, to make it a fraction.": (
                lambda fitted, y: np.trace(slopes(fitted, y)) * STEP
            ),
        },
    ),
    "8.4": Function(
        lambda n: (absolute_optimism(1 - 1 / n, 1 + 1 / n), 2 / n),
        lambda rng: (int(rng.integers(2, 20)),),
        mistakes={
            "A fresh target is compared with the fitted mean, which has a variance too.": (
                lambda n: (absolute_optimism(1 - 1 / n, 1), 2 / n)
            ),
            "A training target is part of the mean, so their difference varies less.": (
                lambda n: (absolute_optimism(1, 1 + 1 / n), 2 / n)
            ),
            "The mean absolute value goes with the SD, not with the variance.": (
                lambda n: (MEAN_ABSOLUTE * 2 / n, 2 / n)
            ),
            "The optimism is right. The formula takes twice the mean covariance.": (
                lambda n: (absolute_optimism(1 - 1 / n, 1 + 1 / n), 1 / n)
            ),
            "Return the optimism first, and then what the formula says.": (
                lambda n: (2 / n, absolute_optimism(1 - 1 / n, 1 + 1 / n))
            ),
        },
    ),
    "8.5": Value(
        [3.0, 6.8, 0.6],
        parts=["Degrees of freedom", "Cp", "Best w"],
        mistakes={
            "Each target is also a part of the mean, which adds to its leverage.": [2.5, 6.0, 0.5],
            "The optimism is twice the degrees of freedom, times the noise variance over N.": [
                3.0,
                4.4,
                0.8,
            ],
            "That Cp is a total. Divide it by the number of rows.": [3.0, 34.0, 0.6],
            "The noise variance is 4 already, so do not square it.": [3.0, 21.2, 0.0],
            "That is the weight on the mean. Give the weight on a branch's own figure.": [
                3.0,
                6.8,
                0.4,
            ],
        },
    ),
}
