"""Bootstrap estimates of prediction error (Efron, 1983; Efron and Tibshirani, 1997)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from helpers._arguments import as_positions, check_count
from helpers._arrays import Array, Floats, Indices, ratio
from helpers._fitting import predict_splits
from helpers._parallel import progress
from helpers._problem import Problem, set_up_one
from helpers.held_out import cross_validate
from helpers.losses import Loss
from helpers.results import Result
from helpers.splits import Splits

PREDICTIONS_AT_ONCE = 1_000_000  # counting each class's probability
SHUFFLES = 50


@dataclass(frozen=True, repr=False, eq=False)
class BootstrapEstimates(Result):
    """Estimates of Err, the expected error, from one set of fits.

    Attributes
    ----------
    apparent : float
        The training error. Too low.
    naive : float
        Every resample's fit, scored on all rows. Too low, as it has seen most of them.
    leave_one_out : float
        Each row, scored by the fits that left it out. Too high, as they saw 63% of the rows.
    no_information : float
        The error if inputs and targets were paired at random.
    overfitting_rate : float
        From 0 to 1: how far `leave_one_out` has gone from `apparent` to `no_information`.
    point632 : float
        0.368 `apparent` + 0.632 `leave_one_out`. Too low for a model that interpolates.
    point632_plus : float
        The same, moved towards `leave_one_out` as the overfitting rate rises.
    optimism_corrected : float
        `apparent`, plus how much worse the resamples' fits do on all rows than on their own.
        Too low for a model that interpolates.
    """

    apparent: float
    naive: float
    leave_one_out: float
    no_information: float
    overfitting_rate: float
    point632: float
    point632_plus: float
    optimism_corrected: float


def point632_estimates(
    apparent: float, leave_one_out: float, no_information: float
) -> tuple[float, float, float]:
    """Return the overfitting rate, .632 and .632+, clipped as Efron and Tibshirani do."""
    point632 = 0.368 * apparent + 0.632 * leave_one_out
    capped = min(leave_one_out, no_information)
    rate = (capped - apparent) / (no_information - apparent) if capped > apparent else 0.0
    plus = point632 + (capped - apparent) * 0.368 * 0.632 * rate / (1 - 0.368 * rate)
    return rate, point632, plus


def bootstrap_error(
    model: Any,
    X: Any,
    y: Any,
    *,
    loss: Any,
    resamples: Any = 200,
    weights: Any = None,
    groups: Any = None,
    time: Any = None,
    positive: Any = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> BootstrapEstimates:
    """Estimate a model's error by the naive, leave-one-out, .632, .632+ and optimism bootstraps.

    Parameters
    ----------
    model : scikit-learn estimator or pipeline
    X, y, loss, weights, positive, seed, n_jobs
        As in `compare`. For "rmse", each estimate is the root of the one for "squared".
    resamples : int or matrix, default 200
        A count, or row positions with one resample to a row. A count draws as
        ``default_rng(seed).integers(n, size=(count, n))``, skipping draws of a single class.
    groups : array, optional
        Whole groups are resampled.
    time : None
        Refused, as resamples mix past and future.

    Returns
    -------
    BootstrapEstimates

    Notes
    -----
    A row that no resample leaves out is skipped in ``leave_one_out``. With a loss function of
    your own, the no-information rate takes time in proportion to n times the distinct targets.
    A measure of a whole sample is worked out on each resample's left-out rows together, and its
    no-information rate from 50 shuffles.

    Examples
    --------
    >>> toy = hp.load("toy")
    >>> cubic = hp.PolynomialRegression(3)
    >>> found = hp.bootstrap_error(cubic, toy[["X"]], toy["Y"], loss="rmse")
    >>> found.apparent < found.point632_plus < found.leave_one_out
    True
    """
    models, problem = set_up_one(
        model, X, y, loss, seed, weights=weights, groups=groups, time=time, positive=positive
    )
    (name,), record, n = models, problem.loss, problem.n
    trains, count = _resamples(resamples, problem)

    # Fit to all rows, and score the same rows.
    everything = Splits.of(n, [np.arange(n)], [np.arange(n)], label="all rows")
    whole = cross_validate(models, problem, everything, 1, stage=None, recheck=False)[name]
    apparent = whole.mean
    no_information = no_information_rate(
        record, problem.y, whole.predicted, problem.weights_of(np.arange(n)), seed
    )

    # Fit to each resample, and score all rows, its own rows, and those that it left out.
    on_all_rows: list[float] = []
    on_own_rows: list[float] = []
    row_loss, row_weight, times_left_out = np.zeros((3, n))
    with progress("Bootstrapping", count) as bar:
        for splits in _in_batches(trains, problem):
            stage = "Bootstrapping" if len(splits) == count else None  # one bar is enough
            predicted = predict_splits(models, problem, splits, n_jobs, stage)[0][name]
            drawn = np.array(
                [np.bincount(splits.train(b), minlength=n) for b in range(len(splits))]
            )
            for means, counts in ((on_all_rows, np.ones_like(drawn)), (on_own_rows, drawn)):
                losses, counted = _losses(name, problem, splits, predicted, counts)
                means.extend(ratio(losses.sum(axis=1), counted.sum(axis=1)))
            left_out = _scorable(drawn == 0, problem)
            losses, counted = _losses(name, problem, splits, predicted, left_out)
            row_loss += losses.sum(axis=0)
            row_weight += counted.sum(axis=0)
            times_left_out += left_out.sum(axis=0)
            if stage is None:
                bar.update(len(splits))
    if not row_weight.any():
        raise ValueError("No row that counts was left out of any resample: use more resamples.")

    naive = np.nanmean(on_all_rows)
    optimism = np.nanmean(np.subtract(on_all_rows, on_own_rows))
    # Average first within each row, over the fits that left it out, and then over the rows.
    leave_one_out = (
        ratio(row_loss, times_left_out, 0).sum() / ratio(row_weight, times_left_out, 0).sum()
    )
    sign = record.sign  # the formula is written for losses, where lower is better
    rate, point632, plus = point632_estimates(
        sign * apparent, sign * leave_one_out, sign * no_information
    )
    errors = {
        "apparent": apparent,
        "naive": naive,
        "leave_one_out": leave_one_out,
        "no_information": no_information,
        "point632": sign * point632,
        "point632_plus": sign * plus,
        "optimism_corrected": apparent + optimism,
    }
    reported = {key: float(record.report(error)) for key, error in errors.items()}
    return BootstrapEstimates(overfitting_rate=float(rate), **reported)


def no_information_rate(
    loss: Loss, y: Array, predicted: Array, weights: Floats, seed: int = 0
) -> float:
    """Return the loss of every prediction against every target, without listing the pairs."""
    if loss.over == "pair":
        return 0.5
    if loss.over == "sample":
        rng = np.random.default_rng(seed)
        shuffles = (rng.permutation(len(y)) for _ in range(SHUFFLES))
        return float(np.mean([loss.mean(y, predicted[s], weights * weights[s]) for s in shuffles]))
    if loss.power is not None:  # a deviance splits in two at the mean target
        centre = np.full(len(y), np.average(y, weights=weights))
        return loss.mean(y, centre, weights) + loss.mean(centre, predicted, weights)
    if loss.quantile is not None:  # each stretch of the line counts for every pair across it
        too_low, too_high = loss.formula(np.array([1.0, 0.0]), np.array([0.0, 1.0]))
        shares, none = weights / weights.sum(), np.zeros(len(y))
        points = np.r_[y, predicted]
        order = points.argsort()
        y_below = np.r_[shares, none][order].cumsum()[:-1]
        predicted_below = np.r_[none, shares][order].cumsum()[:-1]
        cost = too_low * predicted_below * (1 - y_below) + too_high * y_below * (
            1 - predicted_below
        )
        return float(np.diff(points[order]) @ cost)
    targets, which = np.unique(y, return_inverse=True)
    total = size = 0.0
    for target, share in zip(targets, np.bincount(which, weights), strict=True):
        losses, counted = loss.terms(np.full(len(y), target), predicted, weights, which)
        total += share * (losses @ counted)
        size += share * counted.sum()
    return total / size


def _losses(
    name: Any, problem: Problem, splits: Splits, predicted: Array, counts: Array
) -> tuple[Floats, Floats]:
    """Return weighted losses and weights, by resample and row, with rows counted so many times."""
    rows, split, times = splits.rows, splits.split, counts.ravel()
    weights = problem.weights_of(rows)
    if problem.loss.over == "sample":  # it may take no weights, so the rows are written out
        entries = np.repeat(np.arange(len(rows)), times)
        losses = np.zeros(len(rows))
        losses[entries], _ = problem.loss.terms(
            problem.y[rows[entries]], predicted[entries], weights[entries], split[entries]
        )
        counted = weights * times
    else:
        losses, counted = problem.loss.terms(problem.y[rows], predicted, weights * times, split)
    if not np.isfinite(losses).all():
        where = splits.describe(split[np.isfinite(losses).argmin()])
        raise ValueError(
            f"The {problem.loss.name} loss of model {name!r} is NaN or infinite on {where}."
        )
    return (losses * counted).reshape(counts.shape), counted.reshape(counts.shape)


def _scorable(left_out: Array, problem: Problem) -> Array:
    """Pass over resamples whose left-out rows are all alike, where a whole sample is measured."""
    if problem.loss.over != "sample":
        return left_out
    varied = [len(np.unique(problem.y[rows])) > 1 for rows in left_out]
    return left_out & np.array(varied)[:, None]


def _resamples(resamples: Any, problem: Problem) -> tuple[Iterator[Indices], int]:
    """Return the rows of each resample, and how many resamples there are."""
    if problem.time is not None:
        raise ValueError(
            "The bootstrap cannot respect time: its resamples mix past and future. "
            "Use compare with time instead."
        )
    if hasattr(resamples, "__iter__"):
        given = _given(resamples, problem)
        return iter(given), len(given)
    check_count("resamples", resamples, 1)
    return islice(_draw(problem), resamples), resamples


def _in_batches(trains: Iterator[Indices], problem: Problem) -> Iterator[Splits]:
    """Yield as many resamples as fit in memory. Every fit predicts every row."""
    columns = 1 if problem.loss.on in ("value", "label") else problem.loss.class_count
    size, done = max(PREDICTIONS_AT_ONCE // (problem.n * columns), 1), 0
    while batch := list(islice(trains, size)):
        tests = [np.arange(problem.n)] * len(batch)
        yield Splits.of(problem.n, batch, tests, label="resample {}", first=done)
        done += len(batch)


def _draw(problem: Problem) -> Iterator[Indices]:
    rng, units = np.random.default_rng(problem.seed), problem.units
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
