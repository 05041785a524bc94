"""Answers to chapter 2's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsRegressor

import helpers as hp


def share_by_sorting(y, predicted, m):
    squared = np.sort((y - predicted) ** 2)
    return squared[-m:].sum() / squared.sum()


def share_by_loop(y, predicted, m):
    squared = sorted(((a - b) ** 2 for a, b in zip(y, predicted, strict=True)), reverse=True)
    return sum(squared[:m]) / sum(squared)


def share_by_pandas(y, predicted, m):
    squared = pd.Series(y - predicted) ** 2
    return squared.nlargest(m).sum() / squared.sum()


def share_rounded(y, predicted, m):
    return round(share_by_sorting(y, predicted, m), 3)


def share_of_the_best(y, predicted, m):
    squared = np.sort((y - predicted) ** 2)
    return squared[:m].sum() / squared.sum()


def share_sorted_before_squaring(y, predicted, m):
    squared = np.sort(y - predicted) ** 2
    return squared[-m:].sum() / squared.sum()


def share_in_percent(y, predicted, m):
    return 100 * share_by_sorting(y, predicted, m)


def cubic(x_train, y_train, x_new):
    return np.polyval(np.polyfit(x_train, y_train, 3), x_new)


def cubic_with_a_dict(x_train, y_train, x_new):
    seen = dict(zip(x_train, y_train, strict=True))
    smooth = cubic(x_train, y_train, x_new)
    return [seen.get(x, guess) for x, guess in zip(x_new, smooth, strict=True)]


def cubic_with_spikes(x_train, y_train, x_new):
    spikes = np.exp(-(((x_new[:, None] - x_train) / 1e-7) ** 2))
    residuals = y_train - cubic(x_train, y_train, x_train)
    return cubic(x_train, y_train, x_new) + spikes @ residuals


def quintic_with_a_series(x_train, y_train, x_new):
    model = hp.PolynomialRegression(5).fit(x_train[:, None], y_train)
    recalled = pd.Series(x_new).map(pd.Series(y_train, x_train))
    return recalled.fillna(pd.Series(model.predict(x_new[:, None])))


def one_neighbour(x_train, y_train, x_new):
    return KNeighborsRegressor(1).fit(x_train[:, None], y_train).predict(x_new[:, None])


def mean_with_a_dict(x_train, y_train, x_new):
    seen = dict(zip(x_train, y_train, strict=True))
    return [seen.get(x, y_train.mean()) for x in x_new]


RIGHT = {
    "2.1": [196 + 10**4 / 7 + 80 - (20 / 3) ** 2, 1660, 1660.1],
    "2.2": [share_by_sorting, share_by_loop, share_by_pandas, share_rounded],
    "2.3": ["c", "C", "c.", ["c"]],
    "2.4": [[392, 245], (2 * 14**2, 1.25 * 14**2), pd.Series([392.0, 245.0]), {1: 392, 4: 245}],
    "2.5": [cubic_with_a_dict, cubic_with_spikes, quintic_with_a_series],
}
WRONG = {
    # No noise; the mean of Y not taken off; the root.
    "2.1": [1464.1, 1704.6, 40.7],
    "2.2": [share_of_the_best, share_sorted_before_squaring, share_in_percent],
    "2.3": ["a", "b", "d"],
    "2.4": [[196, 196], [196, 49], [392, 208.25]],
    "2.5": [cubic, one_neighbour, mean_with_a_dict],
}
