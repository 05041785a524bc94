"""Answers to chapter 5's exercises, model-written from the problems alone."""

import math
from itertools import combinations

import numpy as np
from scipy.special import xlogy
from sklearn.metrics import mean_poisson_deviance


def deviance_by_xlogy(y, predicted):
    return np.mean(2 * (xlogy(y, y / predicted) - (y - predicted)))


def deviance_by_loop(y, predicted):
    total = 0
    for count, mean in zip(y, predicted, strict=True):
        total += (count * math.log(count / mean) if count else 0) - (count - mean)
    return 2 * total / len(y)


def deviance_with_a_nudge(y, predicted):
    return 2 * np.mean(y * np.log((y + 1e-10) / predicted) - y + predicted)


def deviance_not_doubled(y, predicted):
    return deviance_by_xlogy(y, predicted) / 2


def deviance_without_zero_rows(y, predicted):
    return deviance_by_xlogy(y[y > 0], predicted[y > 0])


def deviance_of_each_row(y, predicted):
    return 2 * (xlogy(y, y / predicted) - (y - predicted))


def crps_by_matrix(draws, y):
    n = len(draws)
    return abs(draws - y).mean() - abs(draws[:, None] - draws).sum() / (2 * n * (n - 1))


def crps_by_loop(draws, y):
    gaps = [abs(a - b) for a, b in combinations(draws, 2)]
    return sum(abs(z - y) for z in draws) / len(draws) - sum(gaps) / len(gaps) / 2


def crps_by_sorting(draws, y):
    n = len(draws)
    return abs(draws - y).mean() - np.sort(draws) @ (2 * np.arange(n) - n + 1) / (n * (n - 1))


def crps_with_the_diagonal(draws, y):
    return abs(draws - y).mean() - abs(draws[:, None] - draws).mean() / 2


def crps_from_neighbouring_draws(draws, y):
    return abs(draws - y).mean() - abs(np.diff(draws)).mean() / 2


def crps_without_zero_gaps(draws, y):
    gaps = abs(draws[:, None] - draws)
    return abs(draws - y).mean() - gaps[gaps > 0].mean() / 2


RIGHT = {
    "5.1": [deviance_by_xlogy, deviance_by_loop, deviance_with_a_nudge, mean_poisson_deviance],
    "5.2": [math.log(2), 0.693, 0.69],
    "5.3": ["c", "C", " c "],
    "5.4": [crps_by_matrix, crps_by_loop, crps_by_sorting],
    "5.5": [[2.5, math.log(1.25)], [2.5, 0.223], (5 / 2, 0.22)],
}
WRONG = {
    "5.1": [deviance_not_doubled, deviance_without_zero_rows, deviance_of_each_row],
    # The mode; the median; a logarithm to base ten.
    "5.2": [1, 1.68, 0.301],
    "5.3": ["a", "d", "e"],
    "5.4": [crps_with_the_diagonal, crps_from_neighbouring_draws, crps_without_zero_gaps],
    # The truth's own spread; the variance for the spread; logarithms to base two.
    "5.5": [[2, 0.281], [6.25, 0.223], [2.5, 0.322]],
}
