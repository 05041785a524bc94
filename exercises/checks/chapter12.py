"""Checks for the exercises on the bootstrap."""

from typing import Any

import numpy as np

from helpers._arrays import Indices

from . import Check, Choice, Judge, Value, attempt

DRAWN = 1 - (1 - 1 / 1000) ** 1000
LARGEST = np.repeat([5, 2, 1], [19, 7, 1])  # in each resample of the misses 1, 2 and 5

NOT_POSITIONS = "Return the positions of the rows, as one flat array of whole numbers."
SPLITS_A_PERSON = "Some of a person's rows came without the others."
NO_REPEATS = "Nobody ever appears twice. Draw with replacement, and keep the repeats."
WRONG_COUNT = "Draw as many people as there are in the data."
NOT_RANDOM = "Every call gave the same resample. Draw with the generator that you are given."
UNEQUAL_CHANCES = "Every person should be equally likely, however many rows they have."


def rows_of(person: Indices, drawn: Indices) -> Indices:
    return np.nonzero(drawn[:, None] == person)[1]


def judge_resampler(resample: Any) -> str | None:
    rng = np.random.default_rng(12)
    person = rng.permutation(np.repeat([3, 7, 8, 20, 21, 40], [1, 2, 2, 3, 4, 12]))
    people, first, owner = np.unique(person, return_index=True, return_inverse=True)
    draws = []
    for seed in range(200):
        rows = np.asarray(attempt(resample, person, np.random.default_rng(seed)))
        if rows.ndim != 1 or rows.dtype.kind not in "iu":
            return NOT_POSITIONS
        if not np.isin(rows, range(len(person))).all():
            return NOT_POSITIONS
        draws.append(np.bincount(rows, minlength=len(person)))
    by_row = np.array(draws)
    by_person = by_row[:, first]
    if (by_row != by_person[:, owner]).any():
        return SPLITS_A_PERSON
    if (by_person == by_person[0]).all() and by_person.max() > 1:
        return NOT_RANDOM
    if by_person.max() < 2:
        return NO_REPEATS
    if (by_person.sum(axis=1) != len(people)).any():
        return WRONG_COUNT
    # Each mean has a standard error of 0.065.
    return UNEQUAL_CHANCES if abs(by_person.mean(axis=0) - 1).max() > 0.35 else None


CHECKS: dict[str, Check] = {
    "12.1": Value(
        [1000 * DRAWN**10, 26],
        rtol=0.025,
        parts=["Rows with no estimate", "Resamples needed"],
        mistakes={
            "That counts the rows that are never drawn. You want those that always are.": [
                1000 * (1 - DRAWN) ** 10,
                12,
            ],
            "The count is right, but resamples come in whole numbers. Round up, not down.": [
                1000 * DRAWN**10,
                np.log(0.01 / 1000) / np.log(DRAWN),
            ],
            "The count is right. Now bring the count below 0.01, not one row's chance.": [
                1000 * DRAWN**10,
                11,
            ],
        },
    ),
    "12.2": Judge(
        judge_resampler,
        mistakes={
            NOT_POSITIONS: lambda person, rng: rng.choice(np.unique(person), 6),
            SPLITS_A_PERSON: lambda person, rng: rng.integers(len(person), size=len(person)),
            NO_REPEATS: lambda person, rng: np.flatnonzero(
                np.isin(person, rng.choice(np.unique(person), 6))
            ),
            WRONG_COUNT: lambda person, rng: rows_of(
                person, rng.choice(np.unique(person), len(person))
            ),
            NOT_RANDOM: lambda person, rng: rows_of(
                person, np.random.default_rng(0).choice(np.unique(person), 6)
            ),
            UNEQUAL_CHANCES: lambda person, rng: rows_of(person, rng.choice(person, 6)),
        },
    ),
    "12.3": Choice(
        "b",
        options="abcd",
        mistakes={
            "One neighbour copies the noise. Work out its true error on the toy process.": "a",
            "Try tuning on the distinct rows of a resample alone. Does k = 1 still win?": "c",
            "More resamples would only repeat the same result more precisely.": "d",
        },
    ),
    "12.4": Value(
        1 - 1 / (2 * 0.632),
        parts=["Chance of a flip"],
        mistakes={
            "That is the chance that a label is not flipped.": 1 / (2 * 0.632),
            "The tree's training error is not zero, so its estimate is not scaled down.": 0.5,
            "The neighbour is wrong if either label is flipped, but right if both are.": (
                2 - 1 / 0.632
            ),
        },
    ),
    "12.5": Value(
        [19 / 27, 7 / 27, LARGEST.std()],
        atol=0.005,
        parts=["Chance that it is 5", "Chance that it is 2", "Standard error"],
        mistakes={
            "The ten different resamples are not equally likely. Count the orders of each.": [
                0.6,
                0.3,
                np.repeat([5, 2, 1], [6, 3, 1]).std(),
            ],
            "Those are the chances for one draw. A resample takes the largest of three.": [
                1 / 3,
                1 / 3,
                np.std([1, 2, 5]),
            ],
            "The chances are right, and that is the variance. Take its root.": [
                19 / 27,
                7 / 27,
                LARGEST.var(),
            ],
            "The chances are right. With endless resamples, B - 1 is as good as B.": [
                19 / 27,
                7 / 27,
                LARGEST.std(ddof=1),
            ],
        },
    ),
}
