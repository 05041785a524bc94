"""Answers to chapter 1's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_moons
from sklearn.model_selection import train_test_split


def deal_by_slices(n, n_validation, n_test, rng):
    order, n_train = rng.permutation(n), n - n_validation - n_test
    return order[:n_train], order[n_train : n - n_test], order[n - n_test :]


def deal_from_the_test_end(n, n_validation, n_test, rng):
    rows = list(range(n))
    rng.shuffle(rows)
    held = n_test + n_validation
    return [rows[held:], rows[n_test:held], rows[:n_test]]


def deal_sets(n, n_validation, n_test, rng):
    test = set(rng.choice(n, n_test, replace=False))
    rest = set(range(n)) - test
    validation = set(rng.choice(sorted(rest), n_validation, replace=False))
    return rest - validation, validation, test


def deal_by_scikit_learn(n, n_validation, n_test, rng):
    seed = rng.integers(1000)
    rest, test = train_test_split(pd.Series(range(n)), test_size=n_test, random_state=seed)
    return *train_test_split(rest, test_size=n_validation, random_state=seed), test


def deal_in_order(n, n_validation, n_test, rng):
    return np.split(np.arange(n), [n - n_validation - n_test, n - n_test])


def deal_each_afresh(n, n_validation, n_test, rng):
    sizes = n - n_validation - n_test, n_validation, n_test
    return [rng.permutation(n)[:size] for size in sizes]


def deal_test_before_validation(n, n_validation, n_test, rng):
    return deal_by_slices(n, n_test, n_validation, rng)


X, crescent = make_moons(300, noise=0.06, random_state=0)
first, second = (X[crescent == kind][0] for kind in (0, 1))
nearer_second = np.linalg.norm(X - second, axis=1) < np.linalg.norm(X - first, axis=1)
below_a_slope = X[:, 1] < 0.15 - 0.3 * X[:, 0]

RIGHT = {
    "1.1": [[3, 15], (2 + 1, 7 + 8), np.array([3.0, 15.0])],
    "1.2": [deal_by_slices, deal_from_the_test_end, deal_sets, deal_by_scikit_learn],
    "1.3": [5.068652707246952, 5.07, 5.1],
    "1.4": [
        nearer_second.astype(int),
        nearer_second,
        [1 if below else 0 for below in below_a_slope],
        pd.Series(nearer_second).map({False: 0, True: 1}),
    ],
}
WRONG = {
    "1.1": [[2, 8], [3, 16], [3, 8]],
    "1.2": [deal_in_order, deal_each_afresh, deal_test_before_validation],
    # The claim itself; a model refitted on honest reputations; unknown names filled with zero.
    "1.3": [0.666, 5.198, 16.93],
    "1.4": [crescent, 1 - crescent, X[:, 1] < (first[1] + second[1]) / 2],
}
