"""Answers to chapter 10's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from sklearn.preprocessing import TargetEncoder


def by_the_hint(train_codes, train_y, new_codes):
    means = pd.Series(train_y).groupby(train_codes).mean()
    return means.reindex(new_codes).fillna(train_y.mean())


def by_loop(train_codes, train_y, new_codes):
    return [
        train_y[train_codes == code].mean() if code in train_codes else train_y.mean()
        for code in new_codes
    ]


def by_scikit_learn(train_codes, train_y, new_codes):
    encoder = TargetEncoder(smooth=0, target_type="continuous")
    return encoder.fit(train_codes[:, None], train_y).transform(new_codes[:, None])


def strangers_left_missing(train_codes, train_y, new_codes):
    return pd.Series(train_y).groupby(train_codes).mean().reindex(new_codes)


def strangers_get_zero(train_codes, train_y, new_codes):
    return strangers_left_missing(train_codes, train_y, new_codes).fillna(0)


def strangers_get_the_mean_of_means(train_codes, train_y, new_codes):
    means = pd.Series(train_y).groupby(train_codes).mean()
    return means.reindex(new_codes).fillna(means.mean())


RIGHT = {
    # The last is a simulation of 5,000 distinct rows.
    "10.1": [[0.1, 0.02], (0.2 / 2, 0.2**2 / 2), [0.0994, 0.0212]],
    "10.2": [by_the_hint, by_loop, by_scikit_learn],
    "10.3": [7, 7.0, np.int64(7)],
    "10.4": [{"a", "b"}, ["b", "a"], "a, b", "ab"],
    "10.5": [[6, 20, 0.5], (6.0, 20.0, 1 / 2), np.array([2 * 3, 2 * (7 + 3), 0.50])],
}
WRONG = {
    # The last is a simulation of 1,000 distinct rows, too few for the stated precision.
    "10.1": [[0.2, 0.04], [0, 0], [0.4, 0.32], [0.122, 0.02]],
    "10.2": [strangers_left_missing, strangers_get_zero, strangers_get_the_mean_of_means],
    "10.3": [8, 1, 6],
    "10.4": [{"a"}, {"a", "b", "d"}, {"a", "b", "c", "d"}],
    # Only one row's variance; the neighbour's level forgotten; this clinic's own share.
    "10.5": [[3, 10, 0.5], [6, 13, 0.5], [6, 20, 0.7]],
}
