"""Named candidates, one for each combination of settings."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from helpers.arrays import Estimator


def final_step(model: Estimator) -> tuple[str, Estimator]:
    """Return the step of a pipeline that predicts, with the prefix of its parameters."""
    if not isinstance(model, Pipeline):
        return "", model
    name, step = model.steps[-1]
    prefix, last = final_step(step)
    return f"{name}__{prefix}", last


def grid(estimator: Estimator, name: str | None = None, /, **values: Any) -> dict[str, Estimator]:
    """Make one named copy of an estimator for each combination of the values given.

    Parameters
    ----------
    estimator : scikit-learn estimator or pipeline
    name : str, optional
        A pattern for the names, such as ``"{n_neighbors}-NN"``. By default the class and settings.
    **values : iterable
        The values to try for each parameter. In a pipeline, a bare name means the last step's.

    Returns
    -------
    dict
        Names and unfitted estimators, in the order given. Join grids with ``|``.

    Examples
    --------
    >>> list(hp.grid(hp.PolynomialRegression(), degree=[1, 3]))
    ['PolynomialRegression(degree=1)', 'PolynomialRegression(degree=3)']
    >>> list(hp.grid(hp.NeighborsRegressor(), "{n_neighbors}-NN", n_neighbors=[1, 5]))
    ['1-NN', '5-NN']
    """
    prefix, last = final_step(estimator)
    known = estimator.get_params()
    paths = [key if key in known else prefix + key for key in values]
    choices = [_choices(key, tried) for key, tried in values.items()]
    models = {}
    for combination in product(*choices):
        settings = dict(zip(values, combination, strict=True))
        label = _label(type(last).__name__, name, settings)
        if label in models:
            raise ValueError(f"Two candidates would both be named {label!r}.")
        # Cloned again, so that candidates do not share an estimator given as a value.
        models[label] = clone(
            clone(estimator).set_params(**dict(zip(paths, combination, strict=True)))
        )
    return models


def _choices(key: str, tried: Any) -> list[Any]:
    if isinstance(tried, str) or not isinstance(tried, Iterable):
        raise ValueError(f"{key} must be a list of values to try, such as [{tried!r}].")
    choices = [value.item() if isinstance(value, np.generic) else value for value in tried]
    if not choices:
        raise ValueError(f"{key} has no values to try.")
    return choices


def _label(kind: str, pattern: str | None, settings: dict[str, Any]) -> str:
    if pattern is not None:
        try:
            return pattern.format(**settings)
        except KeyError as error:
            raise ValueError(f"The name {pattern!r} uses {error}, which is not varied.") from None
    shown = (
        f"{key}={value:.6g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in settings.items()
    )
    return f"{kind}({', '.join(shown)})"
