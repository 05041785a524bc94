"""How far the training error flatters, measured directly and as a covariance."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from helpers.arrays import Estimator, Floats
from helpers.processes import Process
from helpers.resampling.fitting import predict
from helpers.results import Result
from helpers.simulation.trials import run_trials
from helpers.simulation.truth import error_at, loss_for, ready
from helpers.validation import check_count


@dataclass(frozen=True, repr=False, eq=False)
class Optimism(Result):
    """Averages over fresh targets at fixed inputs.

    Attributes
    ----------
    training_error, in_sample_error : float
        The loss on the targets that were fitted, and on new targets at the same inputs.
    optimism, standard_error : float
        Their difference, and its Monte Carlo standard error.
    covariance : float
        (2 / N) times the summed covariances of fitted values and targets. It equals the optimism
        for squared, Brier and 0-1 loss, and for log loss, where the fitted value is half the log
        odds. For other losses it need not.
    degrees_of_freedom : float
        The summed covariances over the noise variance. NaN for classes.
    """

    training_error: float
    in_sample_error: float
    optimism: float
    standard_error: float
    covariance: float
    degrees_of_freedom: float


def optimism(
    model: Estimator,
    process: Process,
    n: int | Floats,
    *,
    loss: Any = "squared",
    trials: int = 500,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Optimism:
    """Refit a model to fresh targets at fixed inputs, and measure its training error's optimism.

    Parameters
    ----------
    model : scikit-learn estimator or pipeline
    process : Process
    n : int or array
        How many inputs to draw, once, or the inputs themselves.
    loss : default "squared"
        As in `compare`, but it must be a mean of one loss a row: not "rmse", AUC or a rate.
    trials : int, default 500
    seed, n_jobs
        As in `compare`.

    Returns
    -------
    Optimism

    Examples
    --------
    >>> cubic = hp.optimism(hp.PolynomialRegression(3), hp.toy_process(), 50)
    >>> round(cubic.degrees_of_freedom)
    4
    """
    check_count("trials", trials, 2)
    measure = loss_for(process, loss)
    if measure.sign < 0 or measure.name == "rmse":
        raise ValueError(f"Optimism needs a mean of one loss a row, which {loss!r} is not.")
    X = process.sample(n, seed)[0] if isinstance(n, int | np.integer) else np.asarray(n, float)
    model = ready(model, measure, seed)

    def trial(rng: np.random.Generator) -> tuple[float, float, Floats, Floats]:
        y = process.respond(X, rng)
        fitted = predict(clone(model).fit(X, y), X, measure)
        errors = (
            measure.mean(y, fitted, np.ones(len(X))),
            error_at(X, fitted, process, measure, rng),
        )
        if measure.name == "log":
            zeros = np.zeros_like(y)
            fitted = (measure.per_row(zeros, fitted) - measure.per_row(zeros + 1, fitted)) / 2
        return *errors, y, fitted[:, 1] if fitted.ndim == 2 else fitted

    outcomes = zip(*run_trials(trial, trials, seed, n_jobs), strict=True)
    training, in_sample, y, fitted = map(np.array, outcomes)
    summed = ((y - y.mean(axis=0)) * (fitted - fitted.mean(axis=0))).sum() / (trials - 1)
    return Optimism(
        training_error=float(training.mean()),
        in_sample_error=float(in_sample.mean()),
        optimism=float(np.mean(in_sample - training)),
        standard_error=float(np.std(in_sample - training, ddof=1) / np.sqrt(trials)),
        covariance=float(2 * summed / len(X)),
        degrees_of_freedom=float(summed / process.noise_sd**2) if process.noise_sd else np.nan,
    )
