"""Checks for the exercises on tuning and nested cross-validation."""

import numpy as np
from sklearn.model_selection import KFold

from helpers._arrays import Floats, Indices

from . import Check, Choice, Function, Value

CURSES = [2 * np.sqrt((1 - rho) / np.pi) for rho in (0, 0.9)]


def outer_training_rows(rng: np.random.Generator) -> tuple[Indices, KFold]:
    return np.sort(rng.choice(30, 20, replace=False)), KFold(int(rng.integers(2, 6)))


def losses_and_folds(rng: np.random.Generator) -> tuple[Floats, Indices]:
    return rng.exponential(size=(30, 12)), rng.permutation(np.repeat(range(4), [5, 6, 8, 11]))


def chosen_losses(table: Floats, fold: Indices, peek: bool = False) -> list[Floats]:
    """Return each fold's losses for the candidate that does best outside it, or else inside."""
    folds = [fold == k for k in np.unique(fold)]
    return [table[rows, table[rows if peek else ~rows].mean(axis=0).argmin()] for rows in folds]


CHECKS: dict[str, Check] = {
    "11.1": Value(
        CURSES,
        atol=0.005,
        parts=["Too low by, if independent", "Too low by, if correlated"],
        mistakes={
            "That is the mean gap between the scores. How far is each from their midpoint?": [
                2 * curse for curse in CURSES
            ],
            "The difference of two lucks has the variance of both, less twice their covariance.": [
                curse / np.sqrt(2) for curse in CURSES
            ],
            "Give the amounts by which it is too low as positive numbers.": [
                -curse for curse in CURSES
            ],
        },
    ),
    "11.2": Function(
        lambda train, splitter: [(train[a], train[b]) for a, b in splitter.split(train)],
        outer_training_rows,
        mistakes={
            "Those positions count from the start of train, not of the whole data set.": (
                lambda train, splitter: list(splitter.split(train))
            ),
            "The training rows are right, but the validation rows need the same care.": (
                lambda train, splitter: [(train[a], b) for a, b in splitter.split(train)]
            ),
            "Put the training rows first in each pair.": (
                lambda train, splitter: [(train[b], train[a]) for a, b in splitter.split(train)]
            ),
        },
    ),
    "11.3": Choice(
        {"b", "d"},
        options="abcde",
        mistakes={
            "Nesting is not the only way to keep the scoring rows out of the choice.": {"d"},
            "Ben's figure is fair. Does anyone else keep the scoring rows out of the choice?": {
                "b"
            },
            "Ann's folds are new, but had their rows no say in picking the winner?": {"a"},
            "Cas made one choice before the nest began. Which rows did it see?": {"c"},
            "Eve made one choice after the nests had finished. What did it go by?": {"e"},
            "Reshuffled folds hold the same rows that picked the winner.": {"a", "b", "d"},
            "Which rows did the screening of the inputs see?": {"b", "c", "d"},
            "The best of several fair estimates is not a fair estimate.": {"b", "d", "e"},
            "A nest protects only the choices that are made inside it.": {"b", "c", "d", "e"},
        },
    ),
    "11.4": Function(
        lambda table, fold: np.concatenate(chosen_losses(table, fold)).mean(),
        losses_and_folds,
        mistakes={
            "That is the winner's own score. Choose afresh for each fold.": (
                lambda table, fold: table.mean(axis=0).min()
            ),
            "Each fold is choosing its own winner. Choose on the other folds' rows.": (
                lambda table, fold: np.concatenate(chosen_losses(table, fold, peek=True)).mean()
            ),
            "The folds differ in size, so average over rows and not over folds.": (
                lambda table, fold: np.mean([part.mean() for part in chosen_losses(table, fold)])
            ),
        },
    ),
    "11.5": Value(
        [8.75, 11.0],
        parts=["Average score reported", "Average true error of the one kept"],
        mistakes={
            "Each score is right on average, but you report the lowest of three.": [10.0, 10.0],
            "That is the lowest score that can occur. Average over all the tosses.": [7.0, 10.0],
            "The score is right. But the lowest score is not always the best candidate's.": [
                8.75,
                10.0,
            ],
            "The score is right. But the three candidates do not win equally often.": [8.75, 12.0],
            "The score is right. But it includes luck, and the true error does not.": [8.75, 8.75],
            "The third candidate wins only if it is lucky. Who wins when none is?": [8.5, 11.5],
        },
    ),
}
