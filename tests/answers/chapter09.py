"""Answers to chapter 9's exercises, model-written from the problems alone."""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold


def deal_by_loop(labels, K, rng):
    fold, dealt = np.empty(len(labels), dtype=int), 0
    for label in np.unique(labels):
        for row in rng.permutation(np.flatnonzero(labels == label)):
            fold[row] = dealt % K
            dealt += 1
    return fold


def deal_by_sorting(labels, K, rng):
    pack = sorted(rng.permutation(len(labels)), key=lambda row: labels[row])
    return [pack.index(row) % K for row in range(len(labels))]


def deal_by_pandas(labels, K, rng):
    pack = pd.Series(labels).sample(frac=1, random_state=rng).sort_values(kind="stable")
    return pd.Series(np.arange(len(pack)) % K, pack.index).sort_index()


def deal_by_scikit_learn(labels, K, rng):
    splitter = StratifiedKFold(K, shuffle=True, random_state=rng.integers(1000))
    fold = np.zeros(len(labels))
    with warnings.catch_warnings(action="ignore"):  # of a class with fewer rows than folds
        for k, (_, rows) in enumerate(splitter.split(labels, labels)):
            fold[rows] = k
    return fold


def plain_shuffle(labels, K, rng):
    return rng.permutation(len(labels)) % K


def start_again_for_each_class(labels, K, rng):
    fold = np.empty(len(labels), dtype=int)
    for label in np.unique(labels):
        rows = rng.permutation(np.flatnonzero(labels == label))
        fold[rows] = np.arange(len(rows)) % K
    return fold


def never_shuffled(labels, K, rng):
    return np.argsort(np.argsort(labels, kind="stable")) % K


# By hp.compare with cv=LeaveOneOut(), for degrees 1 to 10.
errors = [453.73, 420.02, 209.42, 209.64, 210.52, 212.51, 213.06, 214.70, 216.62, 218.93]
by_name = pd.Series(errors, [f"PolynomialRegression(degree={d})" for d in range(1, 11)])
by_degree = pd.Series(errors, range(1, 11))
training = [443.3, 405.6, 202.0, 200.7, 199.7, 199.6, 198.5, 198.0, 197.8, 197.7]
ten_folds = [455.9, 417.8, 208.2, 207.9, 207.3, 208.2, 209.4, 211.6, 214.1, 215.8]

RIGHT = {
    "9.1": [14.471491, 14.47, 14.5],
    "9.2a": [errors, np.round(errors), by_name.sort_index(), by_degree.sort_values()],
    "9.2b": [np.array([51.958]), 51.96, 52],
    "9.3": [deal_by_loop, deal_by_sorting, deal_by_pandas, deal_by_scikit_learn],
    "9.4": [27, 27.00000000000033, np.int64(27)],  # the second is from a root finder
    "9.5": [[9.375, -1], (75 / 8, -1.0), [9.38, -1], [9.4, -1]],
}
WRONG = {
    "9.1": [11.4, 209.4, 14.21],  # the last is the training RMSE
    "9.2a": [training, ten_folds, np.sqrt(errors), sorted(errors)],
    "9.2b": [51.534, 51.305, 51.362, 56.7],  # degrees 4, 5 and 10, and the truth
    "9.3": [plain_shuffle, start_again_for_each_class, never_shuffled],
    "9.4": [15, 1, 28],
    # The training error; the title's word for it; the root of the error.
    "9.5": [[6, -1], [9.375, 1], [3.06, -1]],
}
