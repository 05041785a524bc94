"""Answers to chapter 7's exercises, model-written from the problems alone."""

from itertools import permutations

import numpy as np
import pandas as pd
from scipy.stats import norm


def less_the_variance(fits, truth):
    wobble = fits.var(axis=0, ddof=1) / len(fits)
    return np.mean((fits.mean(axis=0) - truth) ** 2 - wobble)


def by_pandas(fits, truth):
    misses = pd.DataFrame(fits - truth)
    return (misses.mean() ** 2 - misses.sem() ** 2).mean()


def by_pairs_of_fits(fits, truth):
    return np.mean([np.mean(a * b) for a, b in permutations(fits - truth, 2)])


def uncorrected(fits, truth):
    return np.mean((fits.mean(axis=0) - truth) ** 2)


def with_numpys_variance(fits, truth):
    return uncorrected(fits, truth) - fits.var(axis=0).mean() / len(fits)


def less_one_fits_variance(fits, truth):
    return uncorrected(fits, truth) - fits.var(axis=0, ddof=1).mean()


calls_one = norm.sf(0.5, 0.4, [0.05, 0.2])

RIGHT = {
    # The last is a simulation of 100,000 training sets, on a grid of c.
    "7.1": [[0.4, 9.6], (2 / 5, 48 / 5), np.array([0.4, 9.6]), [0.39, 9.5903]],
    "7.2": ["c", "C", "c.", ["c"]],
    "7.3": [less_the_variance, by_pandas, by_pairs_of_fits],
    # The last is a simulation of 100,000 predictions.
    "7.4": [0.8 - 0.6 * calls_one, [0.786, 0.615], (0.79, 0.61), [0.78539, 0.61469]],
    "7.5": [31, np.int64(31), 31.0, "31"],
    "7.6": [[6, 10, 3], (6.0, 10.0, 3.0), [5 + 5 / 5, 5 + 2**2 + 5 / 5, 3]],
}
WRONG = {
    "7.1": [[1, 10.5], [0.4, 0.6], [2 / 3, 3 + 1 / 3]],
    "7.2": ["a", "b", "d"],
    "7.3": [uncorrected, with_numpys_variance, less_one_fits_variance],
    "7.4": [1 - calls_one, 0.2 + 0.6 * calls_one, [0.615, 0.786]],
    "7.5": [10, 20, 45],
    # No noise; the bias not squared; the least bias taken for the least error.
    "7.6": [[1, 5, 3], [6, 8, 3], [6, 10, 1]],
}
