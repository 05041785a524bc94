"""From the reader's `cv` to a checked plan."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, LeaveOneOut, StratifiedKFold, TimeSeriesSplit

from helpers.arrays import Indices
from helpers.resampling.plan import Plan
from helpers.resampling.problem import Problem
from helpers.splits import ForwardSplit
from helpers.validation import check_count


def make_plan(cv: Any, problem: Problem, seed: int) -> Plan:
    """Turn a fold count, a splitter or a list of pairs into a plan that cannot leak."""
    if isinstance(cv, int | float | np.number):
        check_count("The number of folds", cv, 2)
        cv = int(cv) if problem.time is None else ForwardSplit(int(cv))
    if isinstance(cv, int):
        plan = Plan.of_folds(assign_folds(cv, problem, seed))
    elif type(cv) is LeaveOneOut and problem.groups is None and problem.time is None:
        plan = Plan.of_folds(np.arange(problem.n))
    else:
        forward = problem.time is not None or isinstance(cv, ForwardSplit | TimeSeriesSplit)
        with warnings.catch_warnings():
            # A splitter that ignores the groups gets an error that says more.
            warnings.filterwarnings("ignore", "The groups parameter is ignored")
            plan = _checked_plan(_pairs(cv, problem), problem, forward)
    problem.loss.check_test_sets(problem.y[plan.rows], plan.split)
    return plan


def assign_folds(count: int, problem: Problem, seed: int) -> Indices:
    """Give every row a fold: shuffled, stratified by class, with groups kept whole."""
    units, classifying = problem.units, problem.loss.classes is not None
    available = int(units.max()) + 1
    if count > available:
        what = "rows" if problem.groups is None else "groups"
        raise ValueError(f"There are more folds ({count}) than {what} ({available}).")
    if count == available:
        return units
    if problem.groups is not None or (classifying and np.bincount(problem.y).max() < count):
        order = np.random.default_rng(seed).permutation(available)
        if classifying:  # dealing in order of class gives each fold its share of each
            mix = np.bincount(units, problem.y) / np.bincount(units)
            order = order[mix[order].argsort(kind="stable")]
        return (order.argsort() % count)[units]
    # scikit-learn's own folds, so that a reader can reproduce a result without this package.
    splitter = (StratifiedKFold if classifying else KFold)(count, shuffle=True, random_state=seed)
    folds = np.empty(problem.n, dtype=np.intp)
    with warnings.catch_warnings():
        # Scores are pooled over folds, so a fold may lack a rare class.
        warnings.filterwarnings("ignore", "The least populated class")
        for fold, (_, test) in enumerate(splitter.split(units, problem.y)):
            folds[test] = fold
    return folds


def _pairs(cv: Any, problem: Problem) -> Iterable[Any]:
    if isinstance(cv, ForwardSplit):
        return cv.split(problem.y, time=problem.time)
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(f"cv must be a count, a splitter or (train, test) pairs, not {cv!r}.")
    return cv.split(problem.X, problem.y, problem.groups) if hasattr(cv, "split") else cv


def _checked_plan(pairs: Iterable[Any], problem: Problem, forward: bool) -> Plan:
    trains: list[Indices | None] = []
    tests = []
    for split, pair in enumerate(pairs):
        if not hasattr(pair, "__len__") or len(pair) != 2:
            raise ValueError(f"Split {split} of cv is not a (train, test) pair.")
        train = as_positions(pair[0], problem.n, f"The training set of split {split}")
        test = as_positions(pair[1], problem.n, f"The test set of split {split}")
        _refuse_shared("row", np.arange(problem.n), train, test, split)
        if problem.groups is not None and not forward:
            _refuse_shared("group", problem.groups, train, test, split)
        if problem.time is not None and problem.time[train].max() >= problem.time[test].min():
            raise ValueError(
                f"Split {split} trains on rows that are not earlier in time than its test rows. "
                "Use a number of folds or ForwardSplit, or leave out time."
            )
        is_the_rest = np.array_equal(train, np.delete(np.arange(problem.n), test))
        trains.append(None if is_the_rest and len(train) + len(test) == problem.n else train)
        tests.append(test)
    if not tests:
        raise ValueError("cv gives no splits. If it is a generator, it may have been used up.")
    return replace(Plan.of(problem.n, trains, tests), forward=forward)


def as_positions(rows: Any, n: int, name: str) -> Indices:
    """Return row positions, given as such or as a mask."""
    rows = np.asarray(rows)
    if rows.dtype == bool and rows.shape == (n,):
        rows = np.flatnonzero(rows)
    if rows.size == 0:
        raise ValueError(f"{name} is empty.")
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n:
        raise ValueError(f"{name} must hold row indices: whole numbers from 0 to {n - 1}.")
    return rows.astype(np.intp, copy=False)


def _refuse_shared(what: str, unit: Indices, train: Indices, test: Indices, split: int) -> None:
    in_training = np.zeros(unit.max() + 1, dtype=bool)
    in_training[unit[train]] = True
    shared = test[in_training[unit[test]]]
    if len(shared):
        culprit = f"the row at position {shared[0]}"
        if what == "group":
            culprit = f"the group of {culprit}. A number of folds keeps groups whole"
        raise ValueError(f"Split {split} has a {what} on both sides, training and test: {culprit}.")
