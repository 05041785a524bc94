"""Sources of data whose truth is known."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from helpers._arguments import check_count, refuse_rows
from helpers._arrays import Array, Floats

Inputs = Callable[[np.random.Generator, int], Floats]
NOISES: dict[str, Inputs] = {  # each has mean 0 and variance 1
    "normal": lambda rng, n: rng.normal(size=n),
    "lognormal": lambda rng, n: (rng.lognormal(size=n) - np.exp(0.5)) / np.sqrt(np.e**2 - np.e),
}


@dataclass(frozen=True)
class Process:
    """A way of drawing rows: inputs first, and then a target for each.

    Parameters
    ----------
    inputs : function
        ``inputs(rng, n)`` draws an array of n rows.
    truth : function
        ``truth(X)`` is the mean of the target at each row: for classes, the chance of class 1.
    noise_sd : float or None
        The SD of the noise added to the truth. None draws classes 0 and 1 instead.
    noise : {"normal", "lognormal"}, default "normal"
        The shape of the noise.

    Examples
    --------
    >>> wave = hp.Process(
    ...     lambda rng, n: rng.random((n, 1)), lambda X: np.sin(6 * X[:, 0]), 0.3
    ... )
    >>> X, y = wave.sample(50, seed=1)
    >>> X.shape, y.shape
    ((50, 1), (50,))
    """

    inputs: Inputs
    truth: Callable[[Floats], Floats]
    noise_sd: float | None
    noise: str = "normal"

    def __post_init__(self) -> None:
        if self.noise not in NOISES:
            raise ValueError(f"Unknown noise {self.noise!r}. Use one of {', '.join(NOISES)}.")
        if self.noise_sd is not None and not self.noise_sd >= 0:
            raise ValueError(f"noise_sd must be None or at least 0, not {self.noise_sd!r}.")

    def sample(self, n: int, seed: Any = 0) -> tuple[Floats, Array]:
        """Draw n rows. The seed may be a number, a list of numbers or a NumPy generator."""
        check_count("n", n, 1)
        rng = np.random.default_rng(seed)
        X = self.inputs(rng, n)
        return X, self.respond(X, rng)

    def mean(self, X: Floats) -> Floats:
        """Return the truth at the given inputs, checked to be one possible value a row."""
        mean = np.asarray(self.truth(np.asarray(X)), dtype=float)
        if mean.shape not in ((len(X),), (len(X), 1)):
            raise ValueError(f"The truth of {len(X)} rows must be one column, not {mean.shape}.")
        mean = mean.ravel()
        if self.noise_sd is None:
            refuse_rows((mean < 0) | (mean > 1), "The truth must be a chance, but is not")
        return mean

    def respond(self, X: Floats, seed: Any = 0) -> Array:
        """Draw fresh targets at the given inputs."""
        rng, mean = np.random.default_rng(seed), self.mean(X)
        if self.noise_sd is None:
            return (rng.random(len(mean)) < mean).astype(int)
        return mean + self.noise_sd * NOISES[self.noise](rng, len(mean))


def toy_process(noise_sd: float = 14.0) -> Process:
    """Return the truth behind the toy table: X uniform on [-10, 10], Y = 0.1 X^3 - 0.2 X^2 + noise.

    Parameters
    ----------
    noise_sd : float, default 14

    Returns
    -------
    Process

    Examples
    --------
    >>> hp.toy_process().truth(np.array([[10.0]]))
    array([80.])
    """
    return Process(
        lambda rng, n: rng.uniform(-10, 10, (n, 1)),
        lambda X: 0.1 * X[:, 0] ** 3 - 0.2 * X[:, 0] ** 2,
        noise_sd,
    )


def linear_process(coefficients: Any, noise_sd: float = 1.0, noise: str = "normal") -> Process:
    """Return a linear truth in independent standard normal inputs.

    Parameters
    ----------
    coefficients : array
        One for each input. A zero makes a useless input.
    noise_sd, noise
        As in `Process`.

    Returns
    -------
    Process

    Examples
    --------
    >>> hp.linear_process([2, 0]).truth(np.array([[1.0, 5.0]]))
    array([2.])
    """
    slopes = np.array(coefficients, dtype=float)
    return Process(_normal_inputs(len(slopes)), lambda X: X @ slopes, noise_sd, noise)


def logistic_process(coefficients: Any, intercept: float = 0.0) -> Process:
    """Return two classes whose log odds are linear in independent standard normal inputs.

    Parameters
    ----------
    coefficients : array
        One for each input. All zeros make the labels pure noise.
    intercept : float, default 0
        The log odds at the origin. A negative one makes class 1 rare.

    Returns
    -------
    Process

    Examples
    --------
    >>> hp.logistic_process([1, 1]).truth(np.zeros((1, 2)))
    array([0.5])
    """
    slopes = np.array(coefficients, dtype=float)
    return Process(_normal_inputs(len(slopes)), lambda X: expit(intercept + X @ slopes), None)


def _normal_inputs(columns: int) -> Inputs:
    return lambda rng, n: rng.normal(size=(n, columns))
