"""Polynomial regression, and grids of named candidates."""

from collections.abc import Iterable
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted, validate_data

from helpers._arguments import as_weights, check_aligned, check_count
from helpers._arrays import Estimator, Floats


class OrthogonalPolynomials:
    """Polynomials of degree 1, 2, ... in x, orthonormal on the training rows.

    Raw powers are so nearly collinear that least squares loses them. Here each new polynomial is
    x times the last one, less its projection on all the earlier ones (Arnoldi's iteration).
    """

    def __init__(self, x: Floats, shares: Floats, degree: int) -> None:
        self.centre = shares @ x
        self.degree = min(degree, len(np.unique(x)) - 1)
        self.steps = np.zeros((self.degree, self.degree + 1))
        basis = np.ones((self.degree + 1, len(x)))
        for k in range(1, self.degree + 1):
            new = (x - self.centre) * basis[k - 1]
            for _ in range(2):  # the second pass removes the first one's rounding error
                overlap = basis[:k] @ (shares * new)
                new -= overlap @ basis[:k]
                self.steps[k - 1, :k] += overlap
            self.steps[k - 1, k] = np.sqrt(shares @ new**2)
            basis[k] = new / self.steps[k - 1, k]

    def __call__(self, x: Floats) -> Floats:
        """Evaluate the polynomials at any x, one to a column."""
        basis = np.ones((self.degree + 1, len(x)))
        for k, step in enumerate(self.steps, start=1):
            basis[k] = ((x - self.centre) * basis[k - 1] - step[:k] @ basis[:k]) / step[k]
        return basis[1:].T


class PolynomialRegression(RegressorMixin, BaseEstimator):
    """Least squares on a polynomial in one input, in an orthogonal basis like R's ``poly``.

    Given several inputs, it adds one polynomial in each, without interactions.

    Parameters
    ----------
    degree : int, default 3
        0 fits the mean. An input with m distinct values gets degree m - 1 at most, which already
        passes through the mean at each value.

    Attributes
    ----------
    coef_ : ndarray
        Coefficients in the orthogonal basis, the constant first.

    Examples
    --------
    >>> x = np.arange(100.0, 1001, 100).reshape(-1, 1)
    >>> y = ((x - 300) * (x - 500) * (x - 900) / 1e6).ravel()
    >>> round(hp.PolynomialRegression(3).fit(x, y).score(x, y), 10)
    1.0
    """

    def __init__(self, degree: int = 3) -> None:
        self.degree = degree

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit by (weighted) least squares."""
        check_count("degree", self.degree, 0)
        X, y = validate_data(self, X, y, dtype=float, y_numeric=True)
        weights = np.ones(len(y))
        if sample_weight is not None:
            weights = as_weights(sample_weight, "sample_weight")
            check_aligned(y=y, sample_weight=weights)
        used = weights > 0
        X, y, shares = X[used], y[used], weights[used] / weights.sum()
        self.polynomials_ = [OrthogonalPolynomials(x, shares, self.degree) for x in X.T]
        root = np.sqrt(shares)
        self.coef_ = np.linalg.lstsq(self.basis(X) * root[:, None], y * root)[0]
        return self

    def basis(self, X: Floats) -> Floats:
        """Return the design matrix at the rows of an array: a constant, then the polynomials."""
        columns = [terms(x) for terms, x in zip(self.polynomials_, X.T, strict=True)]
        return np.column_stack([np.ones(len(X)), *columns])

    def predict(self, X: Any) -> Floats:
        """Evaluate the fitted polynomial."""
        check_is_fitted(self)
        return self.basis(validate_data(self, X, dtype=float, reset=False)) @ self.coef_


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
    >>> nearest = hp.NeighborsRegressor()
    >>> list(hp.grid(nearest, "{n_neighbors}-NN", n_neighbors=[1, 5]))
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
