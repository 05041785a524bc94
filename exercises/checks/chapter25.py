"""Checks for the exercises on benchmarks and language models."""

import numpy as np
from scipy.special import comb

from helpers._arrays import Floats, Indices

from . import Check, Function, Value

GAP_SE = np.sqrt(0.18 / 200)


def clustered_scores(rng: np.random.Generator) -> tuple[Floats, Floats, Indices]:
    cluster = rng.permutation(np.repeat(range(6), [3, 5, 6, 10, 16, 20]))
    first, second = rng.random((2, 6))[:, cluster] + rng.random(60) * [[0.9], [0.3]]
    return first / 2, second / 2, cluster


def clustered_se(scores: Floats, cluster: Indices) -> float:
    return np.sqrt(np.sum(np.bincount(cluster, scores - scores.mean()) ** 2)) / len(scores)


def passes(rng: np.random.Generator) -> tuple[int, int, Indices]:
    return int(rng.integers(2, 6)), 10, rng.integers(11, size=20)


def scores_and_draws(rng: np.random.Generator) -> tuple[Floats, Indices]:
    # Scores of 0 and 1 often tie. The last model never wins, to catch a count that leaves it out.
    scores = rng.random((30, 4)) < [0.7, 0.7, 0.7, 0.05]
    return scores.astype(float), rng.integers(30, size=(40, 30))


def shares(winners: Indices) -> Floats:
    return np.bincount(winners.ravel(), minlength=4) / winners.size


def shares_with_ties(scores: Floats, draws: Indices) -> Floats:
    means = scores[draws].mean(axis=1)
    return np.mean(means == means.max(axis=1, keepdims=True), axis=0)


CHECKS: dict[str, Check] = {
    "25.1": Value(
        280 * GAP_SE,
        parts=["Smallest gap, in percentage points"],
        mistakes={
            "A gap of that size is found only half of the time.": 196 * GAP_SE,
            "That is one standard error. How many must the gap span?": 100 * GAP_SE,
            "Give the gap in percentage points, not as a share.": 2.8 * GAP_SE,
            "You were given the variance, not the standard deviation.": 280 * 0.18 / np.sqrt(200),
        },
    ),
    "25.2": Function(
        lambda first, second, cluster: clustered_se(first - second, cluster),
        clustered_scores,
        mistakes={
            "That treats the items as independent. Add up within each cluster first.": (
                lambda first, second, cluster: np.std(first - second, ddof=1) / np.sqrt(len(first))
            ),
            "Take the mean difference from each item before you add them up.": (
                lambda first, second, cluster: (
                    np.linalg.norm(np.bincount(cluster, first - second)) / len(first)
                )
            ),
            "That is the variance. Take its root.": (
                lambda first, second, cluster: clustered_se(first - second, cluster) ** 2
            ),
            "That treats the models as independent. Work with their differences.": (
                lambda first, second, cluster: np.hypot(
                    clustered_se(first, cluster), clustered_se(second, cluster)
                )
            ),
        },
    ),
    "25.3": Function(
        lambda k, n, c: np.mean(comb(c, k) / comb(n, k)),
        passes,
        mistakes={
            "A power of each item's share is biased. Count sets of samples instead.": (
                lambda k, n, c: np.mean((c / n) ** k)
            ),
            "That is pass@k, for which one success is enough.": (
                lambda k, n, c: np.mean(1 - comb(n - c, k) / comb(n, k))
            ),
            "Items differ. Work out each one's chance, and then average.": (
                lambda k, n, c: np.mean(c / n) ** k
            ),
        },
    ),
    "25.4": Value(
        0.8,
        parts=["True accuracy, as a share"],
        mistakes={
            "That is the judge's score, which includes wrong answers that it passed.": 0.84,
            "The judge also passes some wrong answers.": 0.84 / 0.95,
            "Give a share between 0 and 1, not a percentage.": 80,
            "Those rates start from a true accuracy. You must work backwards to it.": (
                0.95 * 0.84 + 0.4 * 0.16
            ),
        },
    ),
    "25.5": Function(
        lambda scores, draws: shares(scores[draws].mean(axis=1).argmax(axis=1)),
        scores_and_draws,
        mistakes={
            "These are scores, not losses: the highest wins.": (
                lambda scores, draws: shares(scores[draws].mean(axis=1).argmin(axis=1))
            ),
            "A resample has just one winner: give a tie to the earliest column.": shares_with_ties,
            "That is the winner of each item. Average over a resample's items first.": (
                lambda scores, draws: shares(scores[draws].argmax(axis=2))
            ),
        },
    ),
}
