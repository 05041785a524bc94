"""Answers to chapter 4's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression


def chances_by_differences(above):
    return -np.diff(above, axis=1, prepend=1, append=0)


def chances_by_loop(above):
    return [[1 - a, a - b, b - c, c - d, d] for a, b, c, d in above]


def chances_as_a_frame(above):
    at_most = np.column_stack([1 - above, np.ones(len(above))])
    return pd.DataFrame(np.diff(at_most, prepend=0), columns=range(1, 6))


def chances_clipped(above):
    return chances_by_differences(above).clip(0)


def chances_by_products(above):
    ones = np.ones((len(above), 1))
    return np.hstack([ones, above]) * np.hstack([1 - above, ones])


def chances_transposed(above):
    a, b, c, d = above.T
    return np.array([1 - a, a - b, b - c, c - d, d])


def from_the_latest(tree, past, target, future):
    tree.fit(past - past[:, :1], target - past[:, 0])
    return future[:, 0] + tree.predict(future - future[:, :1])


def from_monthly_changes(tree, past, target, future):
    tree.fit(np.diff(past), target - past[:, 0])
    return list(future[:, 0] + tree.predict(np.diff(future)))


def from_the_mean(tree, past, target, future):
    level, level_new = past.mean(axis=1), future.mean(axis=1)
    tree.fit(past - level[:, None], target - level)
    return level_new + tree.predict(future - level_new[:, None])


def from_ratios(tree, past, target, future):
    tree.fit(past / past[:, :1], target / past[:, 0])
    return future[:, 0] * tree.predict(future / future[:, :1])


def changes_of_the_target_only(tree, past, target, future):
    return future[:, 0] + tree.fit(past, target - past[:, 0]).predict(future)


def level_not_restored(tree, past, target, future):
    return from_the_latest(tree, past, target, future) - future[:, 0]


def another_learner(tree, past, target, future):
    return LinearRegression().fit(past, target).predict(future)


faulty = 1 - 0.6 ** (1 / 20)

RIGHT = {
    "4.1": [[faulty, 1 - faulty / 0.4], (0.025, 0.94), [0.0252, 0.937], [0.025, 0.9375]],
    "4.2": [chances_by_differences, chances_by_loop, chances_as_a_frame],
    "4.3": ["c", "C", "(c)"],
    "4.4": [from_the_latest, from_monthly_changes, from_the_mean, from_ratios],
}
WRONG = {
    "4.1": [[0.02, 0.95], [0.0252, 0.063], [2.52, 93.7], [0.0252, 0.975]],
    "4.2": [chances_clipped, chances_by_products, chances_transposed],
    "4.3": ["a", "b", "d"],
    "4.4": [changes_of_the_target_only, level_not_restored, another_learner],
}
