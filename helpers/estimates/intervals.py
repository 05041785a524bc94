"""The published intervals for one model's error."""

from numbers import Integral
from typing import Any

import numpy as np
from scipy import special

from helpers.estimates.interval_methods import METHODS, Job
from helpers.resampling.setup import set_up_one
from helpers.results import Interval
from helpers.validation import check_count, check_share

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
    """Give a published interval for a model's error. For everyday use, prefer `compare`'s.

    Parameters
    ----------
    model : scikit-learn estimator or pipeline
    X, y, loss, weights, groups, time, positive, level, seed, n_jobs
        As in `compare`. "conservative_z" and "nested" reshuffle the rows, so they refuse `time`.
    method : str
        "holdout": a t interval from one test set. It targets Err_T of the model fitted to the
        other rows, so it sits too high for a model refitted on all.

        "wald": the rows' cross-validated losses, taken as independent. It targets the mean Err_T
        of the folds' models. For Err it is too narrow, the more so for an unstable learner.

        "corrected_t": Nadeau and Bengio's, with variance (1/J + n_test/n_train) times that of
        the J splits' scores. It targets Err at the splits' training size. It errs wide on one
        partition, and narrow on many repeats of an unstable learner.

        "conservative_z": Nadeau and Bengio's, with the variance of the same cross-validation on
        half of the rows. It has the same target, and errs wide.

        "nested": Bates, Hastie and Tibshirani's. It targets Err_T of the model fitted to all
        rows. It is noisy with few repeats, and then errs narrow.

        All are symmetric, so all sit too low when the losses are skewed.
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
    >>> found = hp.error_interval(cubic, toy[["X"]], toy["Y"], loss="rmse", method="wald")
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
    margin = special.stdtrit(found.freedom, (1 + level) / 2) * np.sqrt(found.variance)
    limits = np.clip(found.mean + np.array([0, -margin, margin]), *found.scores.bounds())
    return Interval(*(limits if found.reported else problem.loss.report(limits)).tolist())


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
