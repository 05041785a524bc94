"""Checks for the exercises on tests between models."""

import numpy as np
from scipy import stats

from helpers._arrays import Floats

from . import Check, Choice, Function, Value


def paired_losses(rng: np.random.Generator) -> tuple[Floats, Floats, float]:
    dear = 1 + rng.exponential(size=25)
    return dear + rng.normal(0.05, 0.3, 25), dear, rng.uniform(0.08, 0.15)


def below(differences: Floats, margin: float) -> float:
    return stats.ttest_1samp(differences, margin, alternative="less").pvalue


def over_critical(scale: float = 1) -> Floats:
    q = stats.studentized_range.ppf(0.95, 3, np.inf)
    return np.array([1, 2]) / (scale * q * np.sqrt(3 * 4 / (12 * 10)))


def gaps_and_folds(rng: np.random.Generator) -> tuple[Floats, int]:
    folds = int(rng.integers(3, 11))
    return rng.normal(0.02, 0.05, 4 * folds), folds


def resampled_t(gaps: Floats, ratio: float, ddof: int = 1, freedom: int = 0) -> float:
    t = gaps.mean() / np.sqrt((1 / len(gaps) + ratio) * gaps.var(ddof=ddof))
    return 2 * stats.t.sf(abs(t), freedom or len(gaps) - 1)


CHECKS: dict[str, Check] = {
    "20.1": Value(
        2 * 13 / 2**12,
        parts=["Two-sided p-value"],
        mistakes={
            "That is one tail. A split as uneven the other way counts too.": 13 / 2**12,
            "Count the splits that are more uneven than this one as well.": 2 * 12 / 2**12,
            "That is the chi-squared approximation. Use the binomial distribution.": (
                lambda: stats.chi2.sf(9**2 / 12, 1)
            ),
        },
    ),
    "20.2": Function(
        lambda cheap, dear, margin: below(cheap - dear, margin),
        paired_losses,
        mistakes={
            "That is the other tail. A small p-value should favour the cheap model.": (
                lambda cheap, dear, margin: 1 - below(cheap - dear, margin)
            ),
            "That p-value is two-sided. Only a gap below the margin should count.": (
                lambda cheap, dear, margin: stats.ttest_1samp(cheap - dear, margin).pvalue
            ),
            "That tests against a gap of zero. Where does the margin come in?": (
                lambda cheap, dear, margin: below(cheap - dear, 0)
            ),
            "The losses are on the same rows, so test their differences.": (
                lambda cheap, dear, margin: (
                    stats.ttest_ind(cheap - margin, dear, alternative="less").pvalue
                )
            ),
        },
    ),
    "20.3": Choice(
        {"a", "d"},
        options="abcde",
        mistakes={
            "Separate data sets are independent, so they may be the sample.": {"a"},
            "A claim about two fitted models needs no retraining, only new rows.": {"d"},
            "Random splits of one data set share most of their rows.": {"a", "b", "d"},
            "One surprise spoils several of those forecasts in a row.": {"a", "c", "d"},
            "Did the shuffled targets get their own screening?": {"a", "d", "e"},
        },
    ),
    "20.4": Value(
        over_critical,
        parts=["Ratio in case one", "Ratio in case two"],
        mistakes={
            "Divide the gap by the critical difference, not the other way round.": (
                lambda: 1 / over_critical()
            ),
            "With the studentised range itself as q, the divisor under the root is 12 N.": (
                lambda: over_critical(np.sqrt(2))
            ),
        },
    ),
    "20.5": Function(
        lambda gaps, folds: resampled_t(gaps, 1 / (folds - 1)),
        gaps_and_folds,
        mistakes={
            "That is the naive test. Allow for the overlap of the splits.": (
                lambda gaps, folds: resampled_t(gaps, 0)
            ),
            "The ratio is of test rows to training rows, not to all rows.": (
                lambda gaps, folds: resampled_t(gaps, 1 / folds)
            ),
            "NumPy's variance needs ddof=1 here.": (
                lambda gaps, folds: resampled_t(gaps, 1 / (folds - 1), ddof=0)
            ),
            "The degrees of freedom count the splits of every round, not of one.": (
                lambda gaps, folds: resampled_t(gaps, 1 / (folds - 1), freedom=folds - 1)
            ),
        },
    ),
}
