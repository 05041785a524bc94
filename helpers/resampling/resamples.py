"""Bootstrap resamples, as plans small enough to hold in memory."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from helpers.arrays import Indices
from helpers.resampling.folds import as_positions
from helpers.resampling.plan import Plan
from helpers.resampling.problem import Problem
from helpers.validation import check_count

PREDICTIONS_AT_ONCE = 2_000_000


def bootstrap_plans(resamples: Any, problem: Problem, seed: int) -> Iterator[Plan]:
    """Yield batches of resamples, in which every fit predicts every row."""
    if problem.time is not None:
        raise ValueError(
            "The bootstrap cannot respect time: its resamples mix past and future. "
            "Use compare with time instead."
        )
    if hasattr(resamples, "__iter__"):
        trains = iter(_given(resamples, problem))
    else:
        check_count("resamples", resamples, 1)
        trains = islice(_draw(problem, seed), resamples)
    every_row, done = np.arange(problem.n), 0
    while batch := list(islice(trains, max(PREDICTIONS_AT_ONCE // problem.n, 1))):
        plan = Plan.of(problem.n, batch, [every_row] * len(batch))
        yield replace(plan, label="resample {}", first=done)
        done += len(batch)


def _draw(problem: Problem, seed: int) -> Iterator[Indices]:
    rng, units = np.random.default_rng(seed), problem.units
    count = int(units.max()) + 1
    while True:
        rows = rng.integers(count, size=count)
        if problem.groups is not None:
            rows = np.repeat(np.arange(problem.n), np.bincount(rows, minlength=count)[units])
        # Most classifiers cannot be fitted to a single class.
        if problem.loss.classes is None or np.ptp(problem.y[rows]) > 0:
            yield rows


def _given(resamples: Any, problem: Problem) -> list[Indices]:
    rows = resamples.to_numpy() if hasattr(resamples, "to_numpy") else resamples
    trains = [as_positions(train, problem.n, f"Resample {b}") for b, train in enumerate(rows)]
    if not trains:
        raise ValueError("resamples is empty.")
    for b, train in enumerate(trains):
        if problem.groups is None and len(train) != problem.n:
            raise ValueError(f"Resample {b} has {len(train)} rows, but the data has {problem.n}.")
        if problem.groups is not None:
            left_out = np.delete(problem.groups, train)
            if np.isin(left_out, problem.groups[train]).any():
                raise ValueError(f"Resample {b} has a group on both sides: draw whole groups.")
    return trains
