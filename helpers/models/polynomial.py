"""Polynomial regression that stays exact at high degree."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from helpers.arrays import Floats
from helpers.validation import as_weights, check_aligned, check_count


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
