"""Checks for the exercises on choosing inputs."""

import numpy as np
import pandas as pd

from helpers._arrays import Floats
from helpers.datasets import load

from . import Check, Function, Value


def aicc(others: int = 2, corrected: bool = True) -> Floats:
    m = np.array([2, 7]) + others
    return 20 * np.log(np.array([50, 24]) / 20) + 2 * m * (20 / (19 - m) if corrected else 1)


def fit(X: Floats, y: Floats, used: list[int]) -> tuple[Floats, float]:
    """Return the coefficients, with the intercept first, and the RSS."""
    design = np.c_[np.ones(len(y)), X[:, used]]
    coefficients = np.linalg.lstsq(design, y)[0].astype(float)
    return coefficients, float(np.sum((y - design @ coefficients) ** 2))


def forward(X: Floats, y: Floats, size: int) -> list[int]:
    used: list[int] = []
    for _ in range(size):
        larger = [[*used, j] for j in range(X.shape[1]) if j not in used]
        used = min(larger, key=lambda subset: fit(X, y, subset)[1])
    return sorted(used)


def backward(X: Floats, y: Floats, size: int, at_once: bool = False) -> list[int]:
    used = list(range(X.shape[1]))
    while len(used) > size:
        without = {gone: fit(X, y, [j for j in used if j != gone])[1] for gone in used}
        used = sorted(sorted(used, key=without.__getitem__)[-size if at_once else 1 :])
    return used


def correlated_inputs(rng: np.random.Generator) -> tuple[Floats, Floats, int]:
    X = rng.normal(size=(30, 8)) @ rng.normal(size=(8, 8))
    return X, X @ rng.normal(size=8) + rng.normal(size=30), int(rng.integers(2, 5))


def cv_rmse(leak: bool = False, size: int = 10) -> float:
    players = load("hitters").dropna()
    X = pd.get_dummies(players.drop(columns="Salary"), drop_first=True).to_numpy(float)
    y, fold = players["Salary"].to_numpy(), np.arange(len(players)) % 5
    squares = 0.0
    for k in range(5):
        train, test = fold != k, fold == k
        used = forward(X, y, size) if leak else forward(X[train], y[train], size)
        b = fit(X[train], y[train], used)[0]
        squares += np.sum((y[test] - b[0] - X[test][:, used] @ b[1:]) ** 2)
    return float(np.sqrt(squares / len(y)))


def two_predictions(rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    a, b, noise = rng.normal(size=(3, 40))
    w = rng.uniform(-0.7, 1.7)
    return a, b, w * a + (1 - w) * b + noise / 2


def free_weight(a: Floats, b: Floats, y: Floats) -> float:
    return float((y - b) @ (a - b) / np.sum((a - b) ** 2))


def excess(as_noise: bool = True, as_bias: bool = True) -> list[float]:
    squares, errors = 1 / np.arange(1, 1001), []
    for p in (20, 80, 200):
        used, unused, ratio = squares[:p].sum(), squares[p:].sum(), p / 100
        variance = (1 + as_noise * unused) * min(ratio, 1) / abs(1 - ratio)
        errors.append(as_bias * unused + used * max(1 - 1 / ratio, 0) + variance)
    return errors


CHECKS: dict[str, Check] = {
    "21.1": Value(
        aicc,
        parts=["AICc of the small model", "AICc of the large model"],
        mistakes={
            "That is plain AIC. Its charge needs the correction.": lambda: aicc(corrected=False),
            "The noise variance is a parameter too.": lambda: aicc(others=1),
            "Count the intercept and the noise variance too.": lambda: aicc(others=0),
        },
    ),
    "21.2": Function(
        backward,
        correlated_inputs,
        mistakes={
            "That is forward selection. Start with all the inputs.": forward,
            "Drop one input at a time: the others' worth changes when it goes.": (
                lambda X, y, size: backward(X, y, size, at_once=True)
            ),
        },
    ),
    "21.3": Value(
        cv_rmse,
        parts=["Honest RMSE, in thousands of dollars"],
        mistakes={
            "Those inputs were chosen with the test rows' help.": lambda: cv_rmse(leak=True),
            "That keeps all the inputs. The analyst's procedure chooses ten.": (
                lambda: cv_rmse(size=19)
            ),
            "That is the mean squared error. Take its root.": lambda: cv_rmse() ** 2,
        },
    ),
    "21.4": Function(
        lambda a, b, y: np.clip(free_weight(a, b, y), 0, 1),
        two_predictions,
        trials=10,
        atol=1e-3,
        mistakes={
            "Keep the weight between 0 and 1.": free_weight,
            "The blend has no intercept, so the regression must have none.": (
                lambda a, b, y: np.clip(np.polyfit(a - b, y - b, 1)[0], 0, 1)
            ),
            "That is the weight of b.": lambda a, b, y: np.clip(free_weight(b, a, y), 0, 1),
        },
    ),
    "21.5": Value(
        excess,
        parts=[f"Excess error with {p} inputs" for p in (20, 80, 200)],
        mistakes={
            "The inputs that are left out also act as noise in the fit.": (
                lambda: excess(as_noise=False)
            ),
            "Add the signal that the model cannot see at all.": lambda: excess(as_bias=False),
            "That is the true error. Take off the noise variance.": lambda: np.add(excess(), 1),
        },
    ),
}
