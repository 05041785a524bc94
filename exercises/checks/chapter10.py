"""Checks for the exercises on leakage and dependent data."""

import numpy as np

from helpers._arrays import Array, Floats

from . import Check, Choice, Function, Value


def code_means(codes: Array, y: Floats) -> dict[int, float]:
    return {code: y[codes == code].mean() for code in np.unique(codes)}


def encode(codes: Array, y: Floats, new_codes: Array, stranger: float) -> list[float]:
    means = code_means(codes, y)
    return [means.get(code, stranger) for code in new_codes]


def codes_and_targets(rng: np.random.Generator) -> tuple[Array, Floats, Array]:
    """Draw training rows, and new rows of which some have a code never seen before."""
    new_codes = rng.permutation(np.arange(15) % 11)
    return rng.integers(1, 9, size=30), rng.normal(3, 1, size=30), new_codes


CHECKS: dict[str, Check] = {
    "10.1": Value(
        [0.1, 0.02],
        rtol=0.1,
        atol=0.005,
        parts=["Error rate with two copies", "Error rate with three copies"],
        mistakes={
            "Those are the true errors. What will the folds report?": [0.5, 0.5],
            "Copies sometimes land in the same fold, and are held out together.": [0.0, 0.0],
            "With no copy to look up, the classifier still guesses right sometimes.": [0.2, 0.04],
            "Give the error rates, not the accuracies.": [0.9, 0.98],
            "Give rates between 0 and 1, not percentages.": [10.0, 2.0],
            "It must guess when the copies are in the row's own fold, not in the others.": [
                0.4,
                0.32,
            ],
        },
    ),
    "10.2": Function(
        lambda codes, y, new: encode(codes, y, new, y.mean()),
        codes_and_targets,
        mistakes={
            "A code that training never saw comes out as NaN. Give it a value.": (
                lambda codes, y, new: encode(codes, y, new, np.nan)
            ),
            "A code that training never saw should get the training rows' mean, not zero.": (
                lambda codes, y, new: encode(codes, y, new, 0.0)
            ),
            "For an unseen code, average over the training rows, not over the codes.": (
                lambda codes, y, new: encode(
                    codes, y, new, float(np.mean(list(code_means(codes, y).values())))
                )
            ),
            "Return a number for each new row, not for each training row.": (
                lambda codes, y, new: encode(codes, y, codes, y.mean())
            ),
        },
    ),
    "10.3": Value(
        7,
        parts=["Smallest gap, in rows"],
        mistakes={
            "The training rows are in the past. Are their targets?": 0,
            "That is honest, but is it the smallest? Count only the rows in between.": 8,
            "The latest training target would still need next week's price.": 6,
        },
    ),
    "10.4": Choice(
        {"a", "b"},
        options="abcd",
        mistakes={
            "Some of these leaks need the real targets, which the shuffle destroys.": set("abcd"),
            "Screening would. Which steps are run again on the shuffled targets?": {"a"},
            "Copying would. Which other step is run again on the shuffled targets?": {"b"},
            "The late column is left as it was. Can it say anything about shuffled targets?": {"c"},
            "The shuffle gives one person's rows unrelated targets. What is left to recall?": {"d"},
            "After the shuffle, do one person's rows still share a target?": set("abd"),
            "The late column was made from the real targets. Does it match shuffled ones?": (
                set("abc")
            ),
        },
    ),
    "10.5": Value(
        [6.0, 20.0, 0.5],
        parts=["MSE, leaving out a row", "MSE, leaving out a patient", "Share of the variance"],
        mistakes={
            "The target that the neighbour copies is as noisy as the one that it predicts.": [
                3.0,
                10.0,
                0.0,
            ],
            "For a new patient the neighbour copies a stranger, and not the overall mean.": [
                6.0,
                10.0,
                0.5,
            ],
            "A stranger's target brings a level of its own, as well as noise.": [6.0, 13.0, 0.5],
            "That is this clinic's share. At what share would the two learners tie?": [
                6.0,
                20.0,
                0.7,
            ],
        },
    ),
}
