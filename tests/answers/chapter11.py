"""Answers to chapter 11's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd


def look_up_the_rows(train, splitter):
    return [(train[fit], train[judge]) for fit, judge in splitter.split(train)]


def one_pair_at_a_time(train, splitter):
    for fit, judge in splitter.split(train):
        yield train[fit], train[judge]


def as_lists(train, splitter):
    return [[[train[i] for i in part] for part in pair] for pair in splitter.split(train)]


def shift_by_the_first_row(train, splitter):
    return [(fit + train[0], judge + train[0]) for fit, judge in splitter.split(train)]


def look_up_only_the_training_rows(train, splitter):
    return [(train[fit], judge) for fit, judge in splitter.split(train)]


def pairs_reversed(train, splitter):
    return [(train[judge], train[fit]) for fit, judge in splitter.split(train)]


def kept_losses(saved, fold):
    return [saved[fold == k, saved[fold != k].mean(axis=0).argmin()] for k in np.unique(fold)]


def pooled(saved, fold):
    return np.concatenate(kept_losses(saved, fold)).mean()


def row_by_row(saved, fold):
    table = pd.DataFrame(saved)
    best = {k: table[fold != k].mean().idxmin() for k in set(fold)}
    return sum(saved[i, best[k]] for i, k in enumerate(fold)) / len(fold)


def by_totals(saved, fold):
    totals = [saved[fold == k].sum(axis=0) for k in range(fold.max() + 1)]
    return sum(own[np.argmin(sum(totals) - own)] for own in totals) / len(saved)


def mean_of_folds(saved, fold):
    return np.mean([losses.mean() for losses in kept_losses(saved, fold)])


def best_on_all_rows(saved, fold):
    return saved.mean(axis=0).min()


def best_on_its_own_fold(saved, fold):
    return sum(saved[fold == k].sum(axis=0).min() for k in np.unique(fold)) / len(fold)


RIGHT = {
    # The last is a simulation of 100,000 pairs.
    "11.1": [2 * np.sqrt(np.array([1, 0.1]) / np.pi), [1.13, 0.357], (1.1, 0.36), [1.126, 0.358]],
    "11.2": [look_up_the_rows, as_lists],
    "11.3": [["b", "d"], {"d", "b"}, "b and d", ("B", "D")],
    "11.4": [pooled, row_by_row, by_totals],
    "11.5": [[8.75, 11], (70 / 8, 88 / 8), [8.8, 11.0]],
}
WRONG = {
    "11.1": [[2.257, 0.714], [0.798, 0.252], [-1.128, -0.357]],
    "11.2": [
        shift_by_the_first_row,
        look_up_only_the_training_rows,
        pairs_reversed,
        one_pair_at_a_time,  # the right pairs, but not the list that is asked for
    ],
    "11.3": [["d"], ["b", "d", "e"], ["b", "c", "d"]],
    "11.4": [mean_of_folds, best_on_all_rows, best_on_its_own_fold],
    # The best is always kept; the score is taken on trust; the winner is always lucky.
    "11.5": [[8.75, 10], [11, 11], [8, 11]],
}
