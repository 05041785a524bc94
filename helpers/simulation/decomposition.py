"""Expected squared error, taken apart."""

from dataclasses import dataclass

import numpy as np
from sklearn.base import clone

from helpers.arrays import Estimator, Floats
from helpers.processes import Process
from helpers.resampling.candidates import kind_of, seeded
from helpers.results import Result
from helpers.simulation.trials import run_trials
from helpers.validation import check_count


@dataclass(frozen=True, repr=False, eq=False)
class Decomposition(Result):
    """error = noise + squared_bias + variance, each averaged over the test inputs.

    Attributes
    ----------
    error, noise, squared_bias, variance : float
    model_bias : float
        The mean squared distance from the truth to its best linear approximation.
    estimation_bias : float
        The same from that approximation to the average fit. For a linear model, such as least
        squares or ridge, the two sum to `squared_bias`; for others they need not.
    X, truth : ndarray
        The test inputs, and the true mean at each.
    predictions : ndarray
        One row for each training set, one column for each test input.
    """

    error: float
    noise: float
    squared_bias: float
    variance: float
    model_bias: float
    estimation_bias: float
    X: Floats
    truth: Floats
    predictions: Floats


def bias_variance(
    model: Estimator,
    process: Process,
    n: int,
    *,
    trials: int = 200,
    at: int | Floats = 1000,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Decomposition:
    """Split a learner's expected squared error into noise, squared bias and variance.

    For a process that draws classes, the error is the Brier score of the chance of class 1.

    Parameters
    ----------
    model : scikit-learn estimator or pipeline
    process : Process
    n : int
        Rows in each training set.
    trials : int, default 200
        Training sets to draw. Models given the same seed see the same ones. The average fit is
        itself a little noisy, which moves about variance / trials into each bias.
    at : int or array, default 1000
        How many test inputs to draw, or the inputs themselves.
    seed, n_jobs
        As in `compare`.

    Returns
    -------
    Decomposition

    Examples
    --------
    >>> line = hp.bias_variance(hp.PolynomialRegression(1), hp.toy_process(), 100)
    >>> line.noise, line.squared_bias > 10 * line.variance
    (196.0, True)
    """
    check_count("trials", trials, 2)
    X = process.sample(at, seed)[0] if isinstance(at, int) else np.asarray(at, dtype=float)
    if X.ndim != 2:
        raise ValueError("at must be a count, or inputs with one row for each test point.")
    model = seeded(model, seed)

    def trial(rng: np.random.Generator) -> Floats:
        fitted = clone(model).fit(*process.sample(n, rng))
        if kind_of(model) == "classifier":
            return fitted.predict_proba(X) @ fitted.classes_
        return fitted.predict(X)

    predictions = np.array(run_trials(trial, trials, seed, n_jobs))
    truth, average = process.truth(X), predictions.mean(axis=0)
    noise = np.mean(truth * (1 - truth)) if process.noise_sd is None else process.noise_sd**2
    design = np.column_stack([np.ones(len(X)), X])
    best_linear = design @ np.linalg.lstsq(design, truth)[0]
    return Decomposition(
        error=float(noise + np.mean((predictions - truth) ** 2)),
        noise=float(noise),
        squared_bias=float(np.mean((average - truth) ** 2)),
        variance=float(predictions.var(axis=0).mean()),
        model_bias=float(np.mean((best_linear - truth) ** 2)),
        estimation_bias=float(np.mean((average - best_linear) ** 2)),
        X=X,
        truth=truth,
        predictions=predictions,
    )
