"""Answers to chapter 15's exercises, model-written from the problems alone."""

import numpy as np


def by_average(scores, sizes):
    return np.sqrt(np.average(scores**2, weights=sizes))


def by_loop(scores, sizes):
    return (sum(n * s**2 for s, n in zip(scores, sizes, strict=True)) / sum(sizes)) ** 0.5


def weighted_mean(scores, sizes):
    return np.average(scores, weights=sizes)


def sizes_ignored(scores, sizes):
    return np.sqrt(np.mean(scores**2))


def no_root(scores, sizes):
    return np.average(scores**2, weights=sizes)


def by_sorting(X, y, x, k):
    distance = np.linalg.norm(X - x, axis=1)
    return y[distance <= np.sort(distance)[k - 1]].mean()


def by_counting_nearer(X, y, x, k):
    squares = ((X - x) ** 2).sum(axis=1)
    return np.mean([y[i] for i, own in enumerate(squares) if (squares < own).sum() < k])


def exactly_k(X, y, x, k):
    return y[np.linalg.norm(X - x, axis=1).argsort()[:k]].mean()


def one_too_far(X, y, x, k):
    distance = np.linalg.norm(X - x, axis=1)
    return y[distance <= np.sort(distance)[k]].mean()


def kth_distinct_distance(X, y, x, k):
    distance = np.linalg.norm(X - x, axis=1)
    return y[distance <= np.unique(distance)[:k].max()].mean()


RIGHT = {
    "15.1": [by_average, by_loop],
    "15.2": [by_sorting, by_counting_nearer],
    "15.3": ["b", "B", ["b"]],
    "15.4": [2177.6, 2178, 2200, 2092],  # the last takes 1.96 for two
}
WRONG = {
    "15.1": [weighted_mean, sizes_ignored, no_root],
    "15.2": [exactly_k, one_too_far, kth_distinct_distance],
    "15.3": ["a", "c", "d"],
    "15.4": [17419, 544, 47, 1089],  # unpaired; one standard error; its root; two not squared
}
