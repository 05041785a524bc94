"""Two small steps of preparation that scikit-learn lacks."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from helpers.arrays import Array


class Fence(TransformerMixin, BaseEstimator):
    """Hold each input within one range of its training range, so a typo cannot wreck a line."""

    def fit(self, X: Array, y: Any = None) -> Self:
        width = np.ptp(X, axis=0)
        self.low_, self.high_ = X.min(axis=0) - width, X.max(axis=0) + width
        return self

    def transform(self, X: Array) -> Array:
        return X.clip(self.low_, self.high_)


class Ranks(TransformerMixin, BaseEstimator):
    """Number each value by its quantile. Boosting would too, but very slowly when given weights."""

    def fit(self, X: Array, y: Any = None) -> Self:
        self.edges_ = np.quantile(X, np.linspace(0, 1, 251), axis=0).T
        return self

    def transform(self, X: Array) -> Array:
        return np.column_stack([e.searchsorted(x) for e, x in zip(self.edges_, X.T, strict=True)])
