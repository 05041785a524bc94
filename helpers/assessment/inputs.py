"""From raw columns to numbers, one row at a time. Whatever must be learnt is left to the folds."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "timedelta64", "timedelta")
DATES = ("datetime64", "datetime", "date", "period")
CYCLES = ("month", "day_of_week", "hour")

# Each input is a "number", a "date", or the index of its labels.
Roles = dict[Any, Any]


def role_of(column: pd.Series) -> Any:
    present = column.dropna()
    kind = infer_dtype(present)
    if kind == "string" and present.str.match(r"\d{4}-\d\d(-\d\d|$)").all():
        kind = "date" if _as_dates(present, errors="coerce").notna().all() else kind
    if kind in DATES:
        return "date"
    return "number" if kind in NUMBERS else pd.Index(_labels(present).unique()).sort_values()


def named(roles: Roles, role: str) -> list[Any]:
    """List the inputs that are a "number", a "date" or a "category"."""
    return [n for n, r in roles.items() if (r if isinstance(r, str) else "category") == role]


def encode(table: pd.DataFrame, roles: Roles) -> pd.DataFrame:
    """Return floats for amounts, and whole-number codes for labels and for parts of dates."""
    if absent := [name for name in roles if name not in getattr(table, "columns", ())]:
        raise ValueError(f"The model needs a data frame with the columns {absent}.")
    parts = []
    for name, role in roles.items():
        try:
            parts += _encode(table[name], role)
        except (ValueError, TypeError) as error:
            raise ValueError(f"Column {name!r} should hold {role}s: {error}") from None
    return pd.DataFrame({f"x{place}": part for place, part in enumerate(parts)})


def _encode(column: pd.Series, role: Any) -> list[Any]:
    if not isinstance(role, str):  # -1 is a label never seen, and -2 a gap
        return [np.where(column.isna(), -2, role.get_indexer(_labels(column)))]
    if role == "number":
        column = column.dt.total_seconds() if column.dtype.kind == "m" else pd.to_numeric(column)
        numbers = column.to_numpy(float, na_value=np.nan)
        return [np.where(np.isfinite(numbers), numbers, np.nan)]
    column = column.dt.to_timestamp() if isinstance(column.dtype, pd.PeriodDtype) else column
    dates = _as_dates(column)
    days = (dates - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds().to_numpy() / 86_400
    return [days, *(getattr(dates.dt, cycle).fillna(-2).to_numpy(int) for cycle in CYCLES)]


def _as_dates(column: pd.Series, **options: Any) -> pd.Series:
    """Read text only in the ISO order, year first, which cannot be mistaken."""
    return pd.to_datetime(column, format="ISO8601", utc=True, **options)


def _labels(column: pd.Series) -> pd.Series:
    """Write labels as text. A gap turns 1 into 1.0, which is still the same label."""
    return column.astype(object).map(
        lambda label: label if isinstance(label, str) else str(label).removesuffix(".0")
    )
