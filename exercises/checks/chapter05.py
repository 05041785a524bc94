"""Checks for the exercises on losses for numbers."""

import math

import numpy as np
from scipy.special import gammaincinv, xlogy

from helpers._arrays import Array, Floats

from . import Check, Choice, Function, Value


def deviances(y: Array, predicted: Floats) -> Floats:
    return 2 * (xlogy(y, y / predicted) - (y - predicted))


def counts_and_means(rng: np.random.Generator) -> tuple[Array, Floats]:
    """Draw counts, of which at least one is zero, and predictions with the wrong total."""
    return np.append(rng.poisson(1.2, 29), 0), rng.uniform(0.5, 3, 30)


def crps(draws: Floats, y: float, refund: float = 0.5, own_pairs: bool = False) -> float:
    m = len(draws)
    pairs = m * m if own_pairs else m * (m - 1)
    return float(np.mean(abs(draws - y)) - refund * abs(draws[:, None] - draws).sum() / pairs)


def draws_and_outcome(rng: np.random.Generator) -> tuple[Floats, float]:
    """Draw a simulator's outcomes, of which two are equal, and what happened."""
    draws = rng.gamma(2, size=int(rng.integers(5, 15)))
    return np.append(draws, draws[0]), float(rng.gamma(2))


def crps_without_ties(draws: Floats, y: float) -> float:
    gaps = abs(draws[:, None] - draws)
    return float(np.mean(abs(draws - y)) - gaps[gaps > 0].mean() / 2)


def expected_log_loss(sd: float, bias: float = 1.5) -> float:
    """Score a normal forecast of a normal target whose own SD is 2."""
    return (2**2 + bias**2) / (2 * sd**2) + math.log(2 * math.pi * sd**2) / 2


def divergence(sd: float) -> float:
    return expected_log_loss(sd) - expected_log_loss(2, bias=0)


CHECKS: dict[str, Check] = {
    "5.1": Function(
        lambda y, predicted: deviances(y, predicted).mean(),
        counts_and_means,
        mistakes={
            "A count of zero has given you zero times log zero, which NumPy makes NaN.": (
                lambda y, predicted: math.nan
            ),
            "Rows with a count of zero still have a deviance. Do not leave them out.": (
                lambda y, predicted: deviances(y, predicted)[y > 0].mean()
            ),
            "Only the logarithm's term vanishes at a count of zero, not the whole deviance.": (
                lambda y, predicted: np.mean(deviances(y, predicted) * (y > 0))
            ),
            "That is the difference of two log losses. A deviance has one more step.": (
                lambda y, predicted: deviances(y, predicted).mean() / 2
            ),
            "That is the total deviance. Return the mean.": (
                lambda y, predicted: deviances(y, predicted).sum()
            ),
            "Keep both terms here. The second is not zero on new rows.": (
                lambda y, predicted: 2 * np.mean(xlogy(y, y / predicted))
            ),
        },
    ),
    "5.2": Value(
        math.log(2),
        parts=["Best forecast, in thousands of dollars"],
        atol=0.008,  # a careful search on simulated claims also passes
        mistakes={
            "That is the median of the claims. Dividing by y gives small claims more weight.": (
                float(gammaincinv(2, 0.5))
            ),
            "To undo an exponential, take the natural logarithm, not base ten.": math.log10(2),
            "That is the mean of the claims, which is what squared error asks for.": 2.0,
            "That is the mode, and the mean of the reweighted claims. The loss is absolute.": 1.0,
        },
    ),
    "5.3": Choice(
        "c",
        options="abcde",
        mistakes={
            "Squared error asks for the mean. How often would that cover the claim?": "a",
            "Absolute error asks for the median. How often would that cover the claim?": "b",
            "If surpluses are dear, will the best reserve be high or low?": "d",
            "The lottery covers nine claims in ten however many you try it on.": "e",
        },
    ),
    "5.4": Function(
        crps,
        draws_and_outcome,
        mistakes={
            "You have paired each draw with itself too, which makes the spread too small.": (
                lambda draws, y: crps(draws, y, own_pairs=True)
            ),
            "Two different draws that happen to be equal are still a pair.": crps_without_ties,
            "You have paired each draw only with the next. Use every pair.": (
                lambda draws, y: crps(draws, y, refund=0) - abs(np.diff(draws)).mean() / 2
            ),
            "That is the first term alone.": lambda draws, y: crps(draws, y, refund=0),
            "The second term is twice what it should be.": lambda draws, y: crps(draws, y, 1),
            "The second term is half what it should be. Count the pairs that you summed.": (
                lambda draws, y: crps(draws, y, 0.25)
            ),
        },
    ),
    "5.5": Value(
        [2.5, divergence(2.5)],
        parts=["Best standard deviation", "Divergence"],
        mistakes={
            "The true SD is best only with the true mean. How large are this model's misses?": [
                2.0,
                divergence(2),
            ],
            "Bias and noise add as squares, not as they stand.": [3.5, divergence(3.5)],
            "Your first number is a variance. Take its root.": [6.25, divergence(2.5)],
            "Your second number is the model's whole log loss. Take off the truth's.": [
                2.5,
                expected_log_loss(2.5),
            ],
            "The SD is right, but the divergence is doubled. Have you lost a half?": [
                2.5,
                2 * divergence(2.5),
            ],
            "The SD is right. For the divergence, use natural logarithms.": [
                2.5,
                divergence(2.5) / math.log(10),
            ],
        },
    ),
}
