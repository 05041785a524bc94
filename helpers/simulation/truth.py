"""The errors that every estimator aims at."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from helpers.arrays import Array, Estimator, Floats
from helpers.losses.base import Loss
from helpers.losses.choose import choose_loss
from helpers.losses.numeric import Squared
from helpers.processes import Process
from helpers.resampling.candidates import named, prepare
from helpers.resampling.fitting import predict
from helpers.results import Result
from helpers.simulation.trials import run_trials
from helpers.validation import check_count


def loss_for(process: Process, loss: Any) -> Loss:
    """Return the measure for a process's kind of target."""
    classes = process.noise_sd is None
    measure, _ = choose_loss(loss, [0, 1] if classes else [1.0, 2.0], classifying=classes)
    if classes != (measure.classes is not None) or measure.name in ("poisson", "gamma"):
        kind = "classes" if classes else "numbers with added noise"
        raise ValueError(f"Loss {measure.name!r} does not suit a process that draws {kind}.")
    return measure


def ready(model: Estimator, loss: Loss, seed: int) -> Estimator:
    """Return a seeded copy of the model, checked against the loss."""
    (copy,) = prepare(named(model), loss, weighted=False, seed=seed).values()
    return copy


def error_at(X: Floats, predicted: Array, process: Process, loss: Loss, seed: Any) -> float:
    """Average the loss over fresh targets at these inputs: exactly, wherever that can be done."""
    truth, ones = process.truth(X), np.ones(len(X))
    if process.noise_sd is None:
        both = np.repeat([0, 1], len(X)), np.concatenate([predicted, predicted])
        return loss.mean(*both, np.r_[1 - truth, truth])
    if isinstance(loss, Squared):
        return process.noise_sd**2 + loss.mean(truth, predicted, ones)
    return loss.mean(process.respond(X, seed), predicted, ones)


def true_error(
    fitted: Estimator, process: Process, *, loss: Any, test_rows: int = 20_000, seed: Any = 0
) -> float:
    """Return Err_T: the error of one fitted model on new rows from the process.

    Parameters
    ----------
    fitted : fitted estimator
    process : Process
    loss
        As in `compare`.
    test_rows : int, default 20000
        Fresh inputs to average over. For squared loss and for classes, the noise in their
        targets is averaged exactly.
    seed : int or numpy.random.Generator, default 0
        The inputs are never those of ``process.sample(n, seed)``.

    Returns
    -------
    float

    Examples
    --------
    >>> process = hp.toy_process()
    >>> cubic = hp.PolynomialRegression(3).fit(*process.sample(10_000))
    >>> round(hp.true_error(cubic, process, loss="rmse"), 1)
    14.0
    """
    check_count("test_rows", test_rows, 1)
    measure, (rng,) = loss_for(process, loss), np.random.default_rng(seed).spawn(1)
    X = process.inputs(rng, test_rows)
    names = getattr(fitted, "feature_names_in_", None)
    predicted = predict(fitted, X if names is None else pd.DataFrame(X, columns=names), measure)
    return float(measure.report(error_at(X, predicted, process, measure, rng)))


@dataclass(frozen=True, repr=False, eq=False)
class ExpectedError(Result):
    """Err with its Monte Carlo standard error, and in `errors` each training set's Err_T."""

    estimate: float
    standard_error: float
    errors: Floats


def expected_error(
    model: Estimator,
    process: Process,
    n: int,
    *,
    loss: Any,
    trials: int = 200,
    test_rows: int = 2000,
    seed: int = 0,
    n_jobs: int | None = None,
) -> ExpectedError:
    """Return Err: the true error of a learner, averaged over training sets of n rows.

    Parameters
    ----------
    model : scikit-learn estimator or pipeline
    process : Process
    n : int
    loss, seed, n_jobs
        As in `compare`. For "rmse", Err is the root of the expected squared error.
    trials : int, default 200
        Training sets to draw. Models given the same seed see the same ones.
    test_rows : int, default 2000
        Fresh inputs on which each fit is scored.

    Returns
    -------
    ExpectedError

    Examples
    --------
    >>> line, process = hp.PolynomialRegression(1), hp.linear_process([2])
    >>> round(hp.expected_error(line, process, 20, loss="squared").estimate, 1)
    1.1
    """
    check_count("trials", trials, 2)
    measure = loss_for(process, loss)
    model = ready(model, measure, seed)

    def trial(rng: np.random.Generator) -> float:
        fitted = clone(model).fit(*process.sample(n, rng))
        X = process.inputs(rng, test_rows)
        return error_at(X, predict(fitted, X, measure), process, measure, rng)

    errors = np.array(run_trials(trial, trials, seed, n_jobs))
    error = measure.slope(errors.mean()) * errors.std(ddof=1) / np.sqrt(trials)
    return ExpectedError(float(measure.report(errors.mean())), float(error), measure.report(errors))
