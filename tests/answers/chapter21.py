"""Answers to chapter 21's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from scipy import optimize
from sklearn.linear_model import LinearRegression


def slopes_of(X, y, used):
    return np.linalg.lstsq(np.c_[np.ones(len(y)), X[:, used]], y)[0]


def rss(X, y, used):
    return np.sum((y - np.c_[np.ones(len(y)), X[:, used]] @ slopes_of(X, y, used)) ** 2)


def backward_by_list(X, y, size):
    used = list(range(X.shape[1]))
    while len(used) > size:
        used.remove(min(used, key=lambda j: rss(X, y, [k for k in used if k != j])))
    return used


def backward_by_array(X, y, size):
    used = np.arange(X.shape[1])
    while len(used) > size:
        without = [rss(X, y, np.delete(used, j)) for j in range(len(used))]
        used = np.delete(used, np.argmin(without))
    return used


def backward_as_tuple(X, y, size):
    return tuple(backward_by_list(X, y, size))


def ranked_once(X, y, size):
    every = np.arange(X.shape[1])
    return sorted(np.argsort([rss(X, y, np.delete(every, j)) for j in every])[-size:])


def drops_the_most_useful(X, y, size):
    used = list(range(X.shape[1]))
    while len(used) > size:
        used.remove(max(used, key=lambda j: rss(X, y, [k for k in used if k != j])))
    return used


def drops_the_smallest_slope(X, y, size):
    used = list(range(X.shape[1]))
    while len(used) > size:
        used.pop(abs(slopes_of(X, y, used)[1:]).argmin())
    return used


def unclipped(a, b, y):
    return (y - b) @ (a - b) / np.sum((a - b) ** 2)


def clipped(a, b, y):
    return min(max(unclipped(a, b, y), 0), 1)


def by_regression(a, b, y):
    return LinearRegression(fit_intercept=False).fit((a - b)[:, None], y - b).coef_[0].clip(0, 1)


def by_optimiser(a, b, y):
    def error(w):
        return np.mean((y - w * a - (1 - w) * b) ** 2)

    return optimize.minimize_scalar(error, bounds=(0, 1), method="bounded").x


def by_grid(a, b, y):
    return min(np.linspace(0, 1, 1001), key=lambda w: np.sum((y - w * a - (1 - w) * b) ** 2))


def with_an_intercept(a, b, y):
    return np.polyfit(a - b, y - b, 1)[0].clip(0, 1)


def weight_of_b(a, b, y):
    return clipped(b, a, y)


RIGHT = {
    "21.1": [[28.9925, 39.6464], (29.0, 39.6), pd.Series({"small": 28.99, "large": 39.65})],
    "21.2": [backward_by_list, backward_by_array, backward_as_tuple],
    "21.3": [343.3348, 343.3, 343],
    "21.4": [clipped, by_regression, by_optimiser, by_grid],
    "21.5": [[5.10966, 16.59996, 7.1539], (5.11, 16.6, 7.15), np.array([5.1, 16.6, 7.2])],
}
WRONG = {
    "21.1": [[25.83, 32.74], [26.33, 21.65], [39.65, 28.99]],  # no variance; AIC; swapped
    "21.2": [ranked_once, drops_the_most_useful, drops_the_smallest_slope],
    "21.3": [330.1, 346.8, 337.9],  # the flawed figure; all inputs; the mean of the folds' RMSEs
    "21.4": [unclipped, with_an_intercept, weight_of_b],
    # The inputs left out count only as noise; only as missed signal; 300 simulated fits.
    "21.5": [[1.222, 14.08, 5.546], [4.138, 6.52, 5.546], [5.09, 17.22, 7.23]],
}
