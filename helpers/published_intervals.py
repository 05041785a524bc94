"""The published intervals for one model's error."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from scipy import special

from helpers._arguments import check_count, check_share
from helpers._arrays import Models
from helpers._problem import Problem, set_up_one
from helpers.held_out import HeldOut, cross_validate, without_each_fold
from helpers.intervals import class_sizes, units
from helpers.results import Interval
from helpers.roc import newcombe_limits
from helpers.splits import Splits, assign_folds, make_splits

DEFAULT_REPEATS = {"conservative_z": 10, "nested": 20}


def error_interval(
    model: Any,
    X: Any,
    y: Any,
    *,
    loss: Any,
    method: str,
    cv: Any = None,
    repeats: int | None = None,
    weights: Any = None,
    groups: Any = None,
    time: Any = None,
    positive: Any = None,
    level: float = 0.95,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Interval:
    """Give a published confidence interval for a model's error. `compare` gives our own.

    Parameters
    ----------
    model : scikit-learn estimator or pipeline
    X, y, loss, weights, groups, time, positive, level, seed, n_jobs
        As in `compare`. "conservative_z" and "nested" reshuffle the rows, so they refuse `time`.
    method : str
        "holdout": from one test set. It is Wilson's interval for an error rate, recall,
        precision or F1, that of `auc` for AUC, and otherwise a t interval. It targets Err_T of
        the model fitted to the other rows, so it sits too high for a model refitted on all.

        "wald": the rows' cross-validated losses, taken as independent. It targets the mean Err_T
        of the folds' models. For Err it is too narrow, the more so for an unstable learner.

        "corrected_t": Nadeau and Bengio's, with variance (1/J + n_test/n_train) times that of
        the J splits' scores. It targets Err at the splits' training size. It errs wide on one
        partition, and narrow on many repeats of an unstable learner.

        "conservative_z": Nadeau and Bengio's, with the variance of the same cross-validation on
        half of the rows. It has the same target, and errs wide.

        "nested": Bates, Hastie and Tibshirani's. It targets Err_T of the model fitted to all
        rows. It is noisy with few repeats, and then errs narrow.

        The t and z intervals are symmetric, so they sit too low when the losses are skewed.
    cv : int, splitter or list of (train, test), optional
        By default 10 folds. "holdout" uses the last split only, by default of 5: a fifth of the
        rows. "nested" needs a count of at least 3; "conservative_z" a count or a splitter.
    repeats : int, optional
        Shuffles of the folds for "wald" and "corrected_t" (default 1) and "nested" (20), or
        halvings for "conservative_z" (10). Repeat r uses ``seed + r``.

    Returns
    -------
    Interval
        With ``estimate``, ``lower`` and ``upper``, kept within the loss's range.

    Examples
    --------
    >>> toy = hp.load("toy")
    >>> cubic = hp.PolynomialRegression(3)
    >>> X, y = toy[["X"]], toy["Y"]
    >>> found = hp.error_interval(cubic, X, y, loss="rmse", method="wald")
    >>> found.lower < 14 < found.upper  # the noise's true SD
    True
    """
    check_share("level", level)
    if method not in METHODS:
        raise ValueError(f"Unknown method {method!r}. Use one of {', '.join(METHODS)}.")
    cv = (5 if method == "holdout" else 10) if cv is None else cv
    repeats = DEFAULT_REPEATS.get(method, 1) if repeats is None else repeats
    _check_options(method, cv, repeats, time)
    models, problem = set_up_one(
        model, X, y, loss, seed, weights=weights, groups=groups, time=time, positive=positive
    )
    found = METHODS[method](Job(models, problem, cv, repeats, seed, n_jobs))
    if not np.isfinite(found.variance):
        raise ValueError(f"The {method} interval needs at least two test rows or groups.")
    quantile = special.stdtrit(found.freedom, (1 + level) / 2)
    if method == "holdout" and (problem.loss.low, problem.loss.high) == (0, 1):
        # Rows need no allowance for an estimated variance, as a score interval has its own.
        z = special.ndtri((1 + level) / 2) if groups is None else quantile
        if problem.loss.on == "label":
            return Interval(found.mean, *wilson(found.held_out, z))
        if problem.loss.over == "pair":
            sizes = class_sizes(found.held_out)
            return Interval(found.mean, *newcombe_limits(found.mean, found.variance, *sizes, z))
    margin = quantile * np.sqrt(found.variance)
    limits = np.clip(found.mean + np.array([0, -margin, margin]), *found.held_out.bounds())
    return Interval(*problem.loss.report(limits).tolist())


def _check_options(method: str, cv: Any, repeats: int, time: Any) -> None:
    check_count("repeats", repeats, 1)
    is_count = isinstance(cv, Integral)
    if method in DEFAULT_REPEATS and time is not None:
        raise ValueError(f"The {method} interval reshuffles the rows, so it cannot respect time.")
    if method == "nested":
        check_count("For the nested interval, cv", cv, 3)
    elif method == "conservative_z":
        if not (is_count or hasattr(cv, "get_n_splits")):
            raise ValueError("conservative_z splits each half anew: give cv a count or a splitter.")
    elif repeats > 1 and (method == "holdout" or not is_count or time is not None):
        raise ValueError("repeats needs shuffled folds: a count for cv, no time and no hold-out.")


@dataclass(frozen=True)
class Job:
    """One model and its data, to be assessed."""

    models: Models
    problem: Problem
    cv: Any
    repeats: int
    seed: int
    n_jobs: int | None

    def run(self, splits: Splits) -> HeldOut:
        found = cross_validate(self.models, self.problem, splits, self.n_jobs, recheck=False)
        return next(iter(found.values()))

    def splits(self, repeats: int = 1) -> Splits:
        """Repeat the folds, with a new shuffle each time."""
        each = [make_splits(self.cv, self.problem, self.seed + r) for r in range(repeats)]
        if repeats == 1:
            return each[0]
        tests = [splits.test(split) for splits in each for split in range(len(splits))]
        return Splits.of(self.problem.n, [None] * len(tests), tests)


@dataclass(frozen=True)
class Estimate:
    """An estimate, its variance, and the degrees of freedom of that variance."""

    held_out: HeldOut
    mean: float
    variance: float
    freedom: float = np.inf


def holdout(job: Job) -> Estimate:
    """The test rows are independent, given the one fitted model."""
    splits = job.splits()
    last = len(splits) - 1
    train, test = splits.train(last), splits.test(last)
    found = job.run(Splits.of(splits.n, [train], [test], time=splits.time, gap=splits.gap))
    return Estimate(found, found.mean, found.variance(), found.unit.max())


def wilson(found: HeldOut, z: float) -> list[float]:
    """Return Wilson's (1927) limits for a rate, on as many plain rows as the test set is worth."""
    rate, pulls = found.mean, found.by_unit(found.pulls)
    variance = pulls @ pulls
    m = rate * (1 - rate) / variance if variance > 1e-20 else units(found)
    centre = (rate + z**2 / (2 * m)) / (1 + z**2 / m)
    margin = z * np.sqrt(abs(rate * (1 - rate)) / m + z**2 / (4 * m**2)) / (1 + z**2 / m)
    return [float(np.clip(centre - margin, 0, rate)), float(np.clip(centre + margin, rate, 1))]


def wald(job: Job) -> Estimate:
    """Treat the rows' cross-validated losses as independent (Bayle and others, 2020)."""
    found = job.run(job.splits(job.repeats))
    return Estimate(found, found.mean, found.variance())


def corrected_t(job: Job) -> Estimate:
    """Inflate the variance of the splits' scores for their overlap (Nadeau and Bengio, 2003)."""
    splits = job.splits(job.repeats)
    found = job.run(splits)
    scores = found.per_split()
    if len(scores) < 2 or np.isnan(scores).any():
        raise ValueError("corrected_t needs at least two splits, and a defined score in each.")
    test_over_train = len(splits.rows) / splits.training_sizes.sum()
    variance = (1 / len(scores) + test_over_train) * scores.var(ddof=1)
    return Estimate(found, scores.mean(), variance, len(scores) - 1)


def conservative_z(job: Job) -> Estimate:
    """See how far the estimates from two disjoint halves differ (Nadeau and Bengio, 2003)."""
    found, differences = job.run(job.splits()), []
    for r in range(job.repeats):
        half = assign_folds(2, job.problem, job.seed + r)
        halves = [
            replace(job, problem=job.problem.subset(np.flatnonzero(half == h))) for h in (0, 1)
        ]
        first, second = (part.run(part.splits()).mean for part in halves)
        differences.append(first - second)
    return Estimate(found, found.mean, np.mean(np.square(differences)) / 2)


def nested(job: Job) -> Estimate:
    """Measure how far cross-validation misses a fold that it never saw (Bates and others, 2024)."""
    K, (name,) = job.cv, job.models
    outer_means, inner_means, squared_misses, naive_variances = [], [], [], []
    for r in range(job.repeats):
        splits = make_splits(K, job.problem, job.seed + r)
        outer = job.run(splits)
        outer_means.append(outer.mean)
        inners = without_each_fold(job.models, job.problem, splits, job.n_jobs, "Inner folds")
        for k in range(K):
            inner, fold = inners[k][name], outer.select(splits.split == k)
            if np.count_nonzero(fold.by_unit(fold.weights)) < 2:
                raise ValueError(
                    "The nested interval needs two rows or groups that count in every fold."
                )
            inner_means.append(inner.mean)
            squared_misses.append((inner.mean - fold.mean) ** 2 - fold.variance())
            naive_variances.append(inner.variance() * (K - 1) / K)
    naive = np.mean(naive_variances)
    variance = np.clip(np.mean(squared_misses) * (K - 1) / K, naive, K * naive)
    bias = (1 + (K - 2) / K) * (np.mean(inner_means) - np.mean(outer_means))
    return Estimate(outer, float(np.mean(inner_means) - bias), float(variance))


METHODS: dict[str, Callable[[Job], Estimate]] = {
    method.__name__: method for method in (holdout, wald, corrected_t, conservative_z, nested)
}
