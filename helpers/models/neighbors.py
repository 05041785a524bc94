"""Nearest neighbours whose answers do not depend on the order of the rows."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from helpers.arrays import Array, Floats
from helpers.models.neighbor_search import NeighborSearch
from helpers.validation import as_weights, check_aligned, check_count


class Neighbors(BaseEstimator):
    """The average of some columns over a point's neighbours."""

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def _remember(self, X: Floats, columns: Floats, exposure: Any) -> Self:
        check_count("n_neighbors", self.n_neighbors, 1)
        weights = np.ones(len(X)) if exposure is None else as_weights(exposure, "exposure")
        check_aligned(X=X, exposure=weights)
        used = weights > 0
        if self.n_neighbors > used.sum():
            raise ValueError(
                f"n_neighbors={self.n_neighbors} exceeds the training rows, n_samples={used.sum()}."
            )
        values = np.column_stack([weights, columns * weights[:, None]])
        self.search_ = NeighborSearch(X[used], values[used])
        return self

    def averages(self, X: Any, ks: Sequence[int]) -> Floats:
        """Average over the neighbours, for several k from one search: (k, row, column)."""
        check_is_fitted(self)
        totals = self.search_.totals_within(validate_data(self, X, dtype=float, reset=False), ks)
        return totals[..., 1:] / totals[..., :1]


class NeighborsRegressor(RegressorMixin, Neighbors):
    """Predict the mean of the k nearest rows and of every row tied with the k-th, as caret does.

    scikit-learn keeps exactly k rows, so among ties its answer depends on the order of the rows.
    Here Euclidean distances that agree up to rounding error are tied. Inputs are not scaled.

    Parameters
    ----------
    n_neighbors : int, default 5

    Examples
    --------
    >>> hp.NeighborsRegressor(1).fit([[0], [0], [0]], [1, 2, 9]).predict([[0]])
    array([4.])
    """

    def fit(self, X: Any, y: Any, exposure: Any = None) -> Self:
        """Remember the rows. `exposure` weights the mean; k still counts rows."""
        X, y = validate_data(self, X, y, dtype=float, y_numeric=True)
        return self._remember(X, y[:, None], exposure)

    def predict(self, X: Any) -> Floats:
        """Return the neighbours' mean."""
        return self.averages(X, [self.n_neighbors])[0, :, 0]


class NeighborsClassifier(ClassifierMixin, Neighbors):
    """Take a vote of the k nearest rows and of every row tied with the k-th.

    A drawn vote goes to the class that sorts first.

    Parameters
    ----------
    n_neighbors : int, default 5

    Examples
    --------
    >>> model = hp.NeighborsClassifier(1).fit([[0]] * 4, ["no", "no", "yes", "no"])
    >>> model.predict_proba([[0]])
    array([[0.75, 0.25]])
    """

    def fit(self, X: Any, y: Any, exposure: Any = None) -> Self:
        """Remember the rows. `exposure` weights the votes; k still counts rows."""
        X, y = validate_data(self, X, y, dtype=float)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return self._remember(X, np.eye(len(self.classes_))[codes], exposure)

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's share of the vote."""
        return self.averages(X, [self.n_neighbors])[0]

    def predict(self, X: Any) -> Array:
        """Return the class with the largest share."""
        winner = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winner]
