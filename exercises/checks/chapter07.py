"""Checks for the exercises on bias and variance."""

import numpy as np
from scipy.special import ndtr

from helpers._arrays import Floats

from . import Check, Choice, Function, Value


def shrunk_error(c: float) -> float:
    """Return the expected error of c times the mean of 6 rows, whose mean is 1 and SD is 3."""
    return 9 + (1 - c) ** 2 + c**2 * 9 / 6


BEST_C = 1 / (1 + 9 / 6)
CALLS_ZERO = ndtr((0.5 - 0.4) / np.array([0.05, 0.2]))


def plain_bias(fits: Floats, truth: Floats) -> float:
    return float(np.mean((fits.mean(axis=0) - truth) ** 2))


def variance(fits: Floats, ddof: int = 1) -> float:
    return float(fits.var(axis=0, ddof=ddof).mean())


def fits_and_truth(rng: np.random.Generator) -> tuple[Floats, Floats]:
    return rng.normal(size=(int(rng.integers(3, 9)), 12)), rng.normal(size=12)


CHECKS: dict[str, Check] = {
    "7.1": Value(
        [BEST_C, shrunk_error(BEST_C)],
        atol=0.02,
        parts=["Best c", "Expected squared error"],
        mistakes={
            "That is the unbiased choice. Would a little bias buy a fall in variance?": [
                1.0,
                shrunk_error(1),
            ],
            "Your c is right, but the new row has noise of its own.": [
                BEST_C,
                shrunk_error(BEST_C) - 9,
            ],
            "The mean of N rows varies less than one row does.": [0.1, 9.9],
            "The standard deviation is 3. The decomposition needs its square.": [2 / 3, 10 / 3],
        },
    ),
    "7.2": Choice(
        "c",
        options="abcd",
        mistakes={
            "That adds only the variance divided by the number of sets, which is tiny here.": "a",
            "Averaging first would let errors in opposite directions cancel.": "b",
            "Least squares is unbiased at any size if its family contains the truth.": "d",
        },
    ),
    "7.3": Function(
        lambda fits, truth: plain_bias(fits, truth) - variance(fits) / len(fits),
        fits_and_truth,
        mistakes={
            "That is the chapter's estimate, which still includes the wobble.": plain_bias,
            "Nearly. NumPy's variance is itself too small on average: see its ddof.": (
                lambda fits, truth: plain_bias(fits, truth) - variance(fits, 0) / len(fits)
            ),
            "You have subtracted the variance of one fit. Their average varies less.": (
                lambda fits, truth: plain_bias(fits, truth) - variance(fits)
            ),
            "That is squared bias plus variance. Average the fits before you square.": (
                lambda fits, truth: np.mean((fits - truth) ** 2)
            ),
        },
    ),
    "7.4": Value(
        0.2 + 0.6 * CALLS_ZERO,
        parts=["Expected loss with an SD of 0.05", "Expected loss with an SD of 0.2"],
        mistakes={
            "That is how often it makes the worse call. The class itself is random too.": (
                CALLS_ZERO
            ),
            "Calling class 1 is sometimes wrong as well.": 0.8 * CALLS_ZERO,
            "That is how often it is right. The loss counts the mistakes.": 0.8 - 0.6 * CALLS_ZERO,
            "Those are the other way round. Which SD makes a call of class 1 likelier?": (
                0.2 + 0.6 * CALLS_ZERO[::-1]
            ),
            "That is the expected Brier score. Under 0-1 loss the parts do not add.": [
                0.16 + 0.16 + sd**2 for sd in (0.05, 0.2)
            ],
        },
    ),
    "7.5": Choice(
        31,
        options=[10, 20, 31, 45, 100],
        mistakes={
            "It is natural to expect the fewest rows to do worst. Simulate it.": 10,
            "That is worse than 10 rows, but another size is worse still.": 20,
            "Another size is far worse. Take the median over many training sets.": 45,
            "That size has the lowest error. You want the highest.": 100,
        },
    ),
    "7.6": Value(
        [6.0, 10.0, 3],
        parts=["Error in the middle", "Error at the edge", "Best number of neighbours at the edge"],
        mistakes={
            "The new row has noise of its own, which adds to both errors.": [1.0, 5.0, 3],
            "Square the bias before you add it.": [6.0, 8.0, 3],
            "At the edge, all the neighbours lie on one side. What do they average?": [6.0, 6.0, 9],
            "A mean of k targets has 1/k of the variance of one, not 1/k squared.": [5.2, 9.2, 2],
            "The errors are right. One neighbour has no bias, but count its variance too.": [
                6.0,
                10.0,
                1,
            ],
        },
    ),
}
