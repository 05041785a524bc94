"""A table's columns as numbers, read in the same way when `assess` fits and when it predicts."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from helpers._arrays import Floats

NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean")
DATES = ("datetime64", "datetime", "date", "period")
ISO_DATE = r"\d{4}-(0\d|1[0-2])(-[0-3]\d([ T]\d|$)|$)"  # the only text that cannot be misread
CYCLES = {"month": 12, "day_of_week": 7, "hour": 24}
NEW, GAP = -1, -2  # the codes of a label never seen, and of an empty cell


class Input:
    """One column as it was assessed: its role, and a category's labels or a date's time zone."""

    def __init__(self, column: pd.Series) -> None:
        self.name, self.role = column.name, role_of(column)
        self.zone = _as_dates(column).tz if self.role == "date" else None
        self.labels = sorted(column.dropna().unique(), key=str) if self.role == "category" else []
        # How many labels each encoded column has. An amount has none.
        self.levels = [0, *CYCLES.values()] if self.role == "date" else [len(self.labels)]

    def encode(self, column: pd.Series) -> Floats:
        """Return an amount, a label's code, or a date's day and its places in the cycles."""
        if column.isna().all():
            return np.tile([GAP if count else np.nan for count in self.levels], (len(column), 1))
        if self.role == "category":
            return self._codes(column)
        if (role := role_of(column)) != self.role:
            raise ValueError(f"Column {self.name!r} was assessed as a {self.role}, not a {role}.")
        if role == "date":
            return self._days_and_cycles(_as_dates(column))
        if role == "duration":
            column = pd.to_timedelta(column).dt.total_seconds()
        numbers = pd.to_numeric(column).to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(numbers), numbers, np.nan)

    def _codes(self, column: pd.Series) -> Floats:
        which, distinct = pd.factorize(column)
        known = {label: code for code, label in enumerate(self.labels)}
        new = {_loosely(label): label for label in distinct if label not in known}
        for label in self.labels if new else []:
            if _loosely(label) in new:
                raise ValueError(
                    f"In column {self.name!r}, {new[_loosely(label)]!r} is new, but looks like "
                    f"{label!r} retyped. Write each label as it was when it was assessed."
                )
        return np.array([*(known.get(label, NEW) for label in distinct), GAP], float)[which]

    def _days_and_cycles(self, dates: pd.DatetimeIndex) -> Floats:
        if (dates.tz is None) != (self.zone is None):
            had = "no time zone" if self.zone is None else f"the time zone {self.zone}"
            raise ValueError(f"Column {self.name!r} was assessed with {had}, and must be so now.")
        if self.zone is not None:
            dates = dates.tz_convert(self.zone).tz_localize(None)
        days = (dates - pd.Timestamp(0, unit="s")).total_seconds() / 86_400
        return np.column_stack([days, *(getattr(dates, cycle).fillna(GAP) for cycle in CYCLES)])


def encode(table: pd.DataFrame, inputs: list[Input]) -> Floats:
    """Return the inputs as numbers, or refuse a column that is not what it was."""
    if absent := [one.name for one in inputs if one.name not in getattr(table, "columns", ())]:
        raise ValueError(f"The model needs a data frame with the columns {absent}.")
    return np.column_stack([one.encode(table[one.name]) for one in inputs])


def pick(table: pd.DataFrame, inputs: list[Input]) -> pd.DataFrame:
    """Return the inputs as they are, after the same checks."""
    encode(table, inputs)
    return table[[one.name for one in inputs]]


def role_of(column: pd.Series) -> str:
    kind = infer_dtype(values := column.dropna())
    if kind in DATES or (kind == "string" and values.str.match(ISO_DATE).all()):
        return "date"
    return "number" if kind in NUMBERS else "duration" if "timedelta" in kind else "category"


def _as_dates(column: pd.Series) -> pd.DatetimeIndex:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    try:
        return pd.DatetimeIndex(pd.to_datetime(column, format="ISO8601"))
    except ValueError as error:
        raise ValueError(f"Convert column {column.name!r} to dates or labels: {error}") from None


def _loosely(label: Any) -> Any:
    """Return what is left of a label when a spreadsheet or a typist has been at it."""
    text = " ".join(str(label).casefold().split())
    try:
        return float({"true": 1, "false": 0}.get(text, text))
    except ValueError:
        return text.removesuffix(" 00:00:00")
