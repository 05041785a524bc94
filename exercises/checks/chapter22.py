"""Checks for the exercises on validating a risk model."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from helpers._arrays import Array, Floats

from . import Check, Choice, Function, Value


def benefits(charge: float, patients: int = 1000) -> list[float]:
    return [(tp - fp * charge) / patients for tp, fp in [(150, 450), (200, 800)]]


def fitted_model(rng: np.random.Generator) -> tuple[Floats, Array, float]:
    log_odds = rng.normal(-1.5, 1.5, 200)
    return log_odds, (rng.random(200) < expit(log_odds)).astype(int), rng.uniform(0.5, 0.8)


def shift(log_odds: Floats, y: Array, factor: float) -> float:
    return float(brentq(lambda c: expit(factor * log_odds + c).mean() - y.mean(), -20, 20))


def cohort(rng: np.random.Generator) -> tuple[Floats, Array, Floats]:
    happens, leaves = rng.exponential(6, (2, 100))
    time = np.minimum(np.minimum(happens, leaves), 5)
    return time, happens == time, rng.random(100)


def weights(time: Floats, event: Array) -> Floats:
    return (event | (time == 5)) * np.exp(time / 5)


def brier(time: Floats, event: Array, risk: Floats) -> float:
    return float(np.mean(weights(time, event) * (event - risk) ** 2))


CHECKS: dict[str, Check] = {
    "22.1": Value(
        benefits(1 / 9),
        parts=["Net benefit of the model", "Net benefit of treating everybody"],
        mistakes={
            "Charge a false positive the threshold's odds, not the threshold.": benefits(0.1),
            "The odds are upside down: a low threshold makes false alarms cheap.": benefits(9),
            "The flagged patients who have the event are not false positives.": (
                [(150 - 600 / 9) / 1000, benefits(1 / 9)[1]]
            ),
            "Divide by the number of patients.": benefits(1 / 9, patients=1),
        },
    ),
    "22.2": Value(
        9,
        parts=["Most slopes"],
        mistakes={
            "Rounding up would take the expected slope below its target.": 10,
            "Slopes come in whole numbers. Which way must you round?": -50 * np.log(1 - 0.15 / 0.9),
            "Inside the logarithm, divide R² by the slope that you want.": 8,
        },
    ),
    "22.3": Function(
        shift,
        fitted_model,
        atol=1e-3,
        mistakes={
            "Shrink the log odds before you look for the constant.": (
                lambda log_odds, y, factor: shift(log_odds, y, 1)
            ),
            "Add the constant after you multiply, so that it is not shrunk too.": (
                lambda log_odds, y, factor: shift(log_odds, y, factor) / factor
            ),
            "Match the mean of the risks, which is not the risk at the mean log odds.": (
                lambda log_odds, y, factor: logit(y.mean()) - factor * log_odds.mean()
            ),
        },
    ),
    "22.4": Choice(
        {"a", "b"},
        options="abcde",
        mistakes={
            "O/E is observed over expected. Which is the larger here?": {"b"},
            "What does a slope below one say about the highest and lowest risks?": {"a"},
            "A new intercept leaves the slope as it was.": {"a", "b", "c"},
            "Does rescaling the log odds change anybody's rank?": {"a", "b", "d"},
            "Net benefit depends on the risks, and not only on their order.": {"a", "b", "e"},
        },
    ),
    "22.5": Function(
        brier,
        cohort,
        mistakes={
            "Patients who left early, with no event, should get no weight.": (
                lambda time, event, risk: np.mean(np.exp(time / 5) * (event - risk) ** 2)
            ),
            "That only leaves out the censored. Weight those who remain.": (
                lambda time, event, risk: np.mean((event - risk)[event | (time == 5)] ** 2)
            ),
            "Divide by the number of patients, not by the sum of the weights.": (
                lambda time, event, risk: brier(time, event, risk) / weights(time, event).mean()
            ),
            "Divide by the number of all the patients, those who left included.": (
                lambda time, event, risk: brier(time, event, risk) / np.mean(event | (time == 5))
            ),
        },
    ),
}
