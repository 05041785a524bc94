"""Answers to chapter 8's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from scipy import stats


def nudge_a_copy(fitted, y, step=1e-4):
    before, total = fitted(y), 0
    for i in range(len(y)):
        nudged = y.copy()
        nudged[i] += step
        total += (fitted(nudged)[i] - before[i]) / step
    return total


def trace_of_nudges(fitted, y, step=1e-4):
    moved = np.array([fitted(y + nudge) for nudge in step * np.eye(len(y))])
    return np.trace(moved - fitted(y)) / step


def nudge_both_ways(fitted, y, step=1e-4):
    nudges = enumerate(step * np.eye(len(y)))
    return sum(fitted(y + e)[i] - fitted(y - e)[i] for i, e in nudges) / (2 * step)


def nudge_all_at_once(fitted, y, step=1e-4):
    return np.sum(fitted(y + step) - fitted(y)) / step


def never_put_back(fitted, y, step=1e-4):
    before, nudged, total = fitted(y), y.copy(), 0
    for i in range(len(y)):
        nudged[i] += step
        total += (fitted(nudged)[i] - before[i]) / step
    return total


def mean_fraction(fitted, y, step=1e-4):
    return nudge_a_copy(fitted, y, step) / len(y)


def from_variances(N):
    return np.sqrt(2 / np.pi) * (np.sqrt(1 + 1 / N) - np.sqrt(1 - 1 / N)), 2 / N


def from_half_normals(N):
    new, own = (stats.halfnorm(scale=((N + k) / N) ** 0.5).mean() for k in (1, -1))
    return [new - own, 2 / N * sum(1 / N for _ in range(N))]


def named(N):
    return pd.Series(from_variances(N), ["optimism", "formula"])


def without_the_roots(N):
    return np.sqrt(2 / np.pi) * 2 / N, 2 / N


def without_the_two(N):
    return from_variances(N)[0], 1 / N


def swapped(N):
    return from_variances(N)[::-1]


prices = [2, np.log(1000)]

RIGHT = {
    "8.1": [
        stats.chi2.sf(prices, 1),
        [0.157, 0.00858],
        (0.16, 0.0086),
        {"BIC": 0.00858, "AIC": 0.157},
        [0.157, 0.009],
    ],
    "8.2": [1.98662485, 1.99, 2],  # both fits on the rows that have a ledger entry
    "8.3": [nudge_a_copy, trace_of_nudges, nudge_both_ways],
    "8.4": [from_variances, from_half_normals, named],
    "8.5": [[3, 6.8, 0.6], (3.0, 34 / 5, 3 / 5)],
}
WRONG = {
    "8.1": [
        stats.chi2.cdf(prices, 1),
        stats.chi2.sf([2, np.log10(1000)], 1),
        [15.7, 0.858],
    ],
    "8.2": [-243.76, -1.99, 0],
    "8.3": [nudge_all_at_once, never_put_back, mean_fraction],
    "8.4": [without_the_roots, without_the_two, swapped],
    # The mean's share of the leverage forgotten; a total; the penalty not doubled.
    "8.5": [[2.5, 6, 0.5], [3, 34, 0.6], [3, 4.4, 0.8]],
}
