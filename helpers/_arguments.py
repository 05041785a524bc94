"""Checks of the reader's input, each with a message that names the cause."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from helpers._arrays import Array, Floats, Indices


def as_list(values: Any) -> list[Any]:
    """Let one name or number stand for a list of one."""
    return list(values) if pd.api.types.is_list_like(values) else [values]


def check_count(name: str, value: Any, least: int) -> None:
    """Insist on a whole number no smaller than `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def check_share(name: str, value: Any) -> None:
    """Insist on a number strictly between 0 and 1."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value!r}.")


def check_aligned(**columns: Any) -> None:
    """Insist that the columns given describe the same rows, in the same order."""
    lengths, indexes = {}, {}
    for name, values in columns.items():
        if values is None:
            continue
        if isinstance(values, str) or np.isscalar(values):
            raise ValueError(f"{name} must hold one value a row, not the single value {values!r}.")
        lengths[name] = values.shape[0] if hasattr(values, "shape") else len(values)
        if isinstance(values, pd.DataFrame | pd.Series):
            indexes[name] = values.index
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"The lengths disagree: {counts} rows.")
    for name, index in indexes.items():
        first, first_index = next(iter(indexes.items()))
        if not index.equals(first_index):
            raise ValueError(
                f"The pandas indexes of {first} and {name} disagree, so their rows may not match. "
                "Take them from the same table, or pass arrays to match rows by position."
            )


def refuse_rows(bad: Array, complaint: str) -> None:
    """Raise the complaint if any row is bad, saying how many are and which comes first."""
    if bad.any():
        raise ValueError(
            f"{complaint} in {bad.sum()} of {len(bad)} rows, first at position {bad.argmax()}."
        )


def as_column(name: str, values: Any) -> Array:
    """Return one value a row, none of them missing or infinite."""
    column = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise ValueError(f"{name} must be one column, but its shape is {column.shape}.")
    refuse_rows(pd.isna(column), f"{name} is missing (NaN)")
    if column.dtype == object:
        column = pd.Series(column, dtype=object).infer_objects().to_numpy()
    if column.dtype.kind == "f":
        refuse_rows(np.isinf(column), f"{name} is infinite")
    return column


def as_numbers(name: str, values: Any) -> Floats:
    """Return a column of finite numbers."""
    column = as_column(name, values)
    if column.dtype.kind not in "biuf":
        odd = next((value for value in column if not isinstance(value, Real)), None)
        if odd is not None:
            raise ValueError(f"{name} must be numeric, but it holds {str(odd)!r}.")
    return column.astype(float)


def as_weights(values: Any, name: str = "weights") -> Floats:
    """Return weights that are finite, not negative and not all zero."""
    weights = as_numbers(name, values)
    refuse_rows(weights < 0, f"{name} is negative")
    if not weights.any():
        raise ValueError(f"Every one of the weights in {name} is zero.")
    return weights


def refuse_rates_without_exposure(y: Any, weights: Floats) -> None:
    """Name the true cause where a rate is missing or infinite because it was divided by zero."""
    rates = np.asarray(y).ravel()
    if rates.shape == weights.shape:
        undefined = pd.isna(rates) | pd.Series(rates).isin([np.inf, -np.inf]).to_numpy()
        refuse_rows(undefined & (weights == 0), "The exposure is zero, which leaves y undefined,")


def as_ranks(time: Any) -> Array:
    """Number the distinct moments in order, from 0."""
    if isinstance(getattr(time, "dtype", None), pd.CategoricalDtype) and time.dtype.ordered:
        as_column("time", time)
        time = pd.Categorical(time).codes
    moments = as_column("time", time)
    if pd.api.types.infer_dtype(moments) == "string":
        # As text, 10/01/2020 sorts before 2/01/2020; only ISO dates are safe to read unaided.
        try:
            moments = pd.to_datetime(moments, format="ISO8601", utc=True).asi8
        except ValueError:
            raise ValueError(
                f"time holds text such as {str(moments[0])!r}, whose order is ambiguous. "
                "Convert it with pandas.to_datetime first."
            ) from None
    return np.unique(moments, return_inverse=True)[1]


def as_positions(rows: Any, n: int, name: str) -> Indices:
    """Return row positions, given as such or as a mask."""
    rows = np.asarray(rows)
    if rows.dtype == bool and rows.shape == (n,):
        rows = np.flatnonzero(rows)
    if rows.size == 0:
        raise ValueError(f"{name} is empty.")
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= n:
        raise ValueError(f"{name} must hold row indices: whole numbers from 0 to {n - 1}.")
    return rows.astype(np.intp, copy=False)
