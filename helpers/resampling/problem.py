"""The reader's data and loss, checked once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.arrays import Array, Estimator, Floats, Indices, take
from helpers.losses.base import Loss
from helpers.losses.choose import choose_loss
from helpers.resampling.candidates import kind_of
from helpers.validation import as_column, as_ranks, as_weights, check_aligned


@dataclass(frozen=True)
class Problem:
    """Rows to learn from, and how predictions of them are judged.

    Classes, groups and times are numbered from 0, classes and times in order.
    """

    X: Any
    y: Array
    loss: Loss
    weights: Floats | None = None
    groups: Indices | None = None
    time: Indices | None = None

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def units(self) -> Indices:
        """Number the independent units from 0: the groups, or else the rows."""
        if self.groups is None:
            return np.arange(self.n)
        return np.unique(self.groups, return_inverse=True)[1]

    def weights_of(self, rows: Indices) -> Floats:
        return np.ones(len(rows)) if self.weights is None else self.weights[rows]

    def subset(self, rows: Indices) -> Self:
        columns = {name: getattr(self, name) for name in ("X", "y", "weights", "groups", "time")}
        return replace(self, **{k: take(v, rows) for k, v in columns.items() if v is not None})


def make_problem(
    models: Iterable[Estimator],
    X: Any,
    y: Any,
    loss: Any,
    *,
    weights: Any = None,
    groups: Any = None,
    time: Any = None,
    positive: Any = None,
) -> Problem:
    """Check the reader's arguments and gather them."""
    if X is None or y is None:
        raise ValueError("Both the inputs X and the target y are needed.")
    check_aligned(X=X, y=y, weights=weights, groups=groups, time=time)
    if len(y) < 2:
        raise ValueError(f"At least 2 rows are needed, but there are {len(y)}.")
    classifying = any(kind_of(model) == "classifier" for model in models)
    measure, target = choose_loss(loss, y, positive, classifying)
    return Problem(
        X=_as_table(X),
        y=target,
        loss=measure,
        weights=None if weights is None else as_weights(weights),
        groups=None if groups is None else _number_groups(groups),
        time=None if time is None else as_ranks(time),
    )


def _number_groups(groups: Any) -> Indices:
    return pd.factorize(as_column("groups", groups), sort=True)[0]


def _as_table(X: Any) -> Any:
    if sparse.issparse(X):
        return X.tocsr()
    if isinstance(X, pd.DataFrame):
        return X
    # One column of numbers is one input. One column of text is left for a vectoriser.
    if isinstance(X, pd.Series):
        return X.to_frame() if pd.api.types.is_numeric_dtype(X) else X
    array = np.asarray(X)
    return array[:, None] if array.ndim == 1 and array.dtype.kind in "biuf" else array
