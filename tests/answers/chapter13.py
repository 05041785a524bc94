"""Answers to chapter 13's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd


def by_moments(only_a, only_b, m):
    return np.sqrt(((only_a + only_b) / m - ((only_a - only_b) / m) ** 2) / m)


def by_listing_rows(only_a, only_b, m):
    differences = [1] * only_a + [-1] * only_b + [0] * (m - only_a - only_b)
    return np.std(differences) / np.sqrt(m)


def by_counts(only_a, only_b, m):
    return (only_a + only_b - (only_a - only_b) ** 2 / m) ** 0.5 / m


def unpaired(only_a, only_b, m):
    a, b = only_a / m, only_b / m
    return np.sqrt((a * (1 - a) + b * (1 - b)) / m)


def spread_of_one_row(only_a, only_b, m):
    return np.sqrt((only_a + only_b) / m - ((only_a - only_b) / m) ** 2)


def mean_not_taken_off(only_a, only_b, m):
    return np.sqrt(only_a + only_b) / m


def by_thirds(x_held, errors, x_new):
    held, new = np.digitize(x_held, [1 / 3, 2 / 3]), np.digitize(x_new, [1 / 3, 2 / 3])
    return np.array([np.quantile(errors[held == third], 0.9) for third in range(3)])[new]


def by_conformal_rank(x_held, errors, x_new):
    widths = []
    for x in x_new:
        same = np.sort(errors[np.minimum(x_held * 3 // 1, 2) == min(x * 3 // 1, 2)])
        widths.append(same[int(np.ceil(0.9 * (len(same) + 1))) - 1])
    return widths


def by_neighbours(x_held, errors, x_new):
    nearest = np.abs(x_new[:, None] - x_held).argsort(axis=1)[:, :100]
    return np.quantile(errors[nearest], 0.9, axis=1)


def by_ten_bins(x_held, errors, x_new):
    limits = pd.Series(errors).groupby((x_held * 10).astype(int)).quantile(0.9)
    return pd.Series((x_new * 10).astype(int)).map(limits)


def one_width(x_held, errors, x_new):
    return np.full(len(x_new), np.quantile(errors, 0.9))


def mean_of_each_third(x_held, errors, x_new):
    means = pd.Series(errors).groupby((x_held * 3).astype(int)).mean()
    return means[(x_new * 3).astype(int)].to_numpy()


def whole_widths(x_held, errors, x_new):
    return 2 * by_thirds(x_held, errors, x_new)


RIGHT = {
    "13.1": [3457.44, 3458, 3500, 3600],  # the last takes z as 2
    "13.2": [by_moments, by_listing_rows, by_counts],
    "13.3": ["c", "C", "c."],
    "13.4": [by_thirds, by_conformal_rank, by_neighbours, by_ten_bins],
    "13.5": [[0.928, 0.128, 0.29], (0.8 + 3.2 / 25, 3.2 / 25, 1 / 25 + 0.2 / 0.8)],
}
WRONG = {
    "13.1": [900, 9604, 865, 2435],  # no z; e of a half; two points; a one-sided z
    "13.2": [unpaired, spread_of_one_row, mean_not_taken_off],
    "13.3": ["a", "b", "d"],
    "13.4": [one_width, mean_of_each_third, whole_widths],
    # The sample variance taken for v; the ratio of the first two; 1 / J left out.
    "13.5": [[0.928, 0.16, 0.232], [0.928, 0.128, 7.25], [0.928, 0.128, 0.25]],
}
