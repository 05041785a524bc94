"""Answers to chapter 14's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from scipy import stats


def by_scipy(a, b):
    return stats.sem(a**2 - b**2)


def by_pandas(a, b):
    return (pd.Series(a) ** 2 - pd.Series(b) ** 2).sem()


def by_numpy_defaults(a, b):
    return np.std(a**2 - b**2) / np.sqrt(len(a))


def unpaired(a, b):
    return np.hypot(stats.sem(a**2), stats.sem(b**2))


def not_squared(a, b):
    return stats.sem(a - b)


def square_of_difference(a, b):
    return stats.sem((a - b) ** 2)


def by_hint(y, fitted, by_fold, fold):
    cv = np.mean((y - by_fold[fold, np.arange(len(y))]) ** 2)
    return cv + np.mean((y - fitted) ** 2) - np.mean((y - by_fold) ** 2)


def by_loop(y, fitted, by_fold, fold):
    total = 0
    for j, predicted in enumerate(by_fold):
        losses = (y - predicted) ** 2
        total += losses[fold == j].mean() - losses.mean()
    return total / len(by_fold) + ((y - fitted) ** 2).mean()


def sign_reversed(y, fitted, by_fold, fold):
    cv = np.mean((y - by_fold[fold, np.arange(len(y))]) ** 2)
    return cv - np.mean((y - fitted) ** 2) + np.mean((y - by_fold) ** 2)


def error_of_mean_prediction(y, fitted, by_fold, fold):
    cv = np.mean((y - by_fold[fold, np.arange(len(y))]) ** 2)
    return cv + np.mean((y - fitted) ** 2) - np.mean((y - by_fold.mean(axis=0)) ** 2)


RIGHT = {
    "14.1": [[69.83, 4.67], (69.8, 4.7), [70, 5], pd.Series([69.833, 4.669])],
    "14.2": [by_scipy, by_pandas, by_numpy_defaults],
    "14.3": [by_hint, by_loop],
    "14.4": [
        [0, 1] * 5,
        np.repeat([1, 0], 10),
        (0,) * 6 + (1,) * 6,
        pd.Series([True, False] * 5),
        [0] * 5 + [1] * 6,
    ],
    "14.5": [[0.8, -20, 44.7], (4 / 5, -20.0, 100 * np.sqrt(0.2)), [0.80, -20, 44.72]],
}
WRONG = {
    # Shares; ratios; the wrong order; and the stored run's, though told not to simulate.
    "14.1": [[0.698, 0.047], [169.8, 104.7], [4.67, 69.83], [66.97, 5.65]],
    "14.2": [unpaired, not_squared, square_of_difference],
    "14.3": [sign_reversed, error_of_mean_prediction],
    "14.4": [[0, 1] * 2, [0] * 6 + [1] * 5, [1] * 10],
    # No shrinking; the sign lost; the spread for the typical miss.
    "14.5": [[1, 0, 50], [0.8, 20, 44.7], [0.8, -20, 40]],
}
