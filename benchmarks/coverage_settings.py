"""Problems with a known truth, on which to try the default interval."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import (
    GammaRegressor,
    LinearRegression,
    LogisticRegression,
    PoissonRegressor,
    Ridge,
)
from sklearn.model_selection import RepeatedKFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import helpers as hp

Draw = Callable[[np.random.Generator, int], dict[str, Any]]


@dataclass(frozen=True)
class Setting:
    """`draw` gives the data arguments of `compare`. A dict of models calls for `nested_cv`."""

    name: str
    model: Any
    draw: Draw
    n: int
    loss: str = "squared"
    cv: Any = 10


def of(process: hp.Process) -> Draw:
    return lambda rng, n: dict(zip("Xy", process.sample(n, rng), strict=True))


def friedman(noise_sd: float) -> Draw:
    def truth(X: Any) -> Any:
        a, b, c, d, e = X.T
        return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e

    return of(hp.Process(lambda rng, n: rng.random((n, 5)), truth, noise_sd))


def ring(rng: np.random.Generator, n: int) -> dict[str, Any]:
    X = rng.normal(size=(n, 3))
    return {"X": X, "y": (rng.random(n) < expit(3 - 2 * (X[:, :2] ** 2).sum(axis=1))).astype(int)}


def three_classes(rng: np.random.Generator, n: int) -> dict[str, Any]:
    X = rng.normal(size=(n, 4))
    return {"X": X, "y": (1.5 * X[:, :3] + rng.gumbel(size=(n, 3))).argmax(axis=1)}


def clustered(size: int) -> Draw:
    def draw(rng: np.random.Generator, n: int) -> dict[str, Any]:
        groups = rng.integers(n // size, size=n)
        X = rng.normal(size=(n // size, 4))[groups] + 0.5 * rng.normal(size=(n, 4))
        noise = rng.normal(size=n // size)[groups] + rng.normal(size=n)
        return {"X": X, "y": X[:, 0] - X[:, 1] + noise, "groups": groups}

    return draw


def claims(rng: np.random.Generator, n: int) -> dict[str, Any]:
    X, exposure = rng.normal(size=(n, 3)), rng.uniform(0.05, 1, n)
    rate = np.exp(-1.2 + 0.4 * X[:, 0] - 0.3 * X[:, 1])
    return {"X": X, "y": rng.poisson(rate * exposure) / exposure, "weights": exposure}


def costs(rng: np.random.Generator, n: int) -> dict[str, Any]:
    X = rng.normal(size=(n, 3))
    return {"X": X, "y": np.exp(0.5 * X[:, 0] + rng.normal(size=n))}


def averages(rng: np.random.Generator, n: int) -> dict[str, Any]:
    X, sizes = rng.normal(size=(n, 4)), rng.lognormal(size=n)
    return {"X": X, "y": X[:, 0] + rng.normal(size=n) / np.sqrt(sizes), "weights": sizes}


def periods(memory: float) -> Draw:
    """Ten rows a period share a shock, which decays by `memory` each period."""

    def draw(rng: np.random.Generator, n: int) -> dict[str, Any]:
        time, shocks = np.arange(n) // 10, rng.normal(size=n // 10)
        for t in range(1, len(shocks)):
            shocks[t] = memory * shocks[t - 1] + np.sqrt(1 - memory**2) * shocks[t]
        X = rng.normal(size=(n, 3))
        return {"X": X, "y": X[:, 0] + 0.7 * shocks[time] + rng.normal(size=n), "time": time}

    return draw


def ordinary() -> list[Setting]:
    line, logistic = LinearRegression(), LogisticRegression()
    eight, six = of(hp.linear_process([0.7] * 8, 2)), of(hp.logistic_process([1, -1, 0.5, 0, 0, 0]))
    learners = [
        ("Least squares, 8 inputs", line, eight, "squared"),
        ("Logistic, log loss", logistic, six, "log"),
        ("Logistic, 0-1 loss", logistic, six, "zero_one"),
        ("3-NN regression", hp.NeighborsRegressor(3), friedman(2), "squared"),
        ("1-NN classifier", hp.NeighborsClassifier(1), ring, "zero_one"),
        ("Full regression tree", DecisionTreeRegressor(), friedman(2), "squared"),
        ("Depth-4 classification tree", DecisionTreeClassifier(max_depth=4), ring, "zero_one"),
    ]
    repeated = RepeatedKFold(n_splits=10, n_repeats=5, random_state=0)
    return [
        *(Setting(*learner[:3], n, learner[3]) for learner in learners for n in (50, 300, 2000)),
        Setting("Ridge, 30 inputs", Ridge(5), of(hp.linear_process([0.3] * 30)), 100),
        Setting("15-NN, absolute loss", hp.NeighborsRegressor(15), friedman(1), 150, "absolute"),
        Setting("Logistic, three classes, Brier", logistic, three_classes, 150, "brier"),
        Setting("Logistic, AUC", logistic, six, 200, "auc"),
        Setting("Least squares, 40 groups", line, clustered(10), 400),
        Setting("5-NN, 100 groups", hp.NeighborsRegressor(), clustered(4), 400),
        Setting("Least squares, 5 x 10 folds", line, eight, 100, cv=repeated),
        Setting("1-NN, 5 x 10 folds", hp.NeighborsClassifier(1), ring, 100, "zero_one", repeated),
    ]


def hard() -> list[Setting]:
    line, logistic = LinearRegression(), LogisticRegression()
    skewed = of(hp.linear_process([1, 1, 0], noise="lognormal"))
    rare = of(hp.logistic_process([1, 1, 0], intercept=-4))
    poisson, gamma = (glm(alpha=0, solver="newton-cholesky") for glm in GLMS)
    degrees = hp.grid(hp.PolynomialRegression(), degree=range(1, 7))
    ks = hp.grid(hp.NeighborsClassifier(), n_neighbors=[1, 5, 15])
    return [
        *(Setting("Log-normal noise, squared loss", line, skewed, n) for n in (100, 2000)),
        Setting("Log-normal noise, absolute loss", line, skewed, 100, "absolute"),
        Setting("Log-normal costs, gamma deviance", gamma, costs, 500, "gamma"),
        Setting("Claims with exposure, Poisson deviance", poisson, claims, 1000, "poisson"),
        Setting("Log-normal weights", line, averages, 200),
        *(Setting(f"4% class, {loss}", logistic, rare, 600, loss) for loss in ("log", "zero_one")),
        Setting("Forward splits, independent periods", line, periods(0), 660),
        Setting("Forward splits, periods correlated 0.9", line, periods(0.9), 660),
        Setting("`nested_cv`, polynomial degree", degrees, friedman(2), 150),
        Setting("`nested_cv`, k", ks, ring, 150, "zero_one"),
    ]


GLMS = PoissonRegressor, GammaRegressor
