"""Which rows and columns take part, with a warning for whatever does not."""

from typing import Any

import pandas as pd

from helpers.assessment.candidates import MOST_DUMMIES
from helpers.assessment.inputs import Roles, role_of
from helpers.assessment.traps import copies, is_identifier, odd_cells
from helpers.validation import as_weights

FEWEST_ROWS = 20
MOST_COLUMNS, MOST_CELLS = 1_000, 10_000_000


def usable_rows(table: Any, parts: dict, drop: list, keep: list) -> tuple[pd.DataFrame, list[str]]:
    """Check the columns named, and keep the rows that have a target, weight, group and time."""
    if not isinstance(table, pd.DataFrame):
        raise ValueError("table must be a data frame. To get one from a file, use read_table.")
    if table.columns.has_duplicates:
        raise ValueError(f"Two columns are named {table.columns[table.columns.duplicated()][0]!r}.")
    if table.shape[1] > MOST_COLUMNS or table.size > MOST_CELLS:
        raise ValueError(
            f"The table is too large: the limit is {MOST_COLUMNS:,} columns and {MOST_CELLS:,} "
            "cells. Pass a sample of its rows, or fewer columns."
        )
    for name in table.columns[table.dtypes.map(pd.api.types.is_object_dtype)]:
        if name not in drop and not table[name].map(pd.api.types.is_hashable).all():
            raise ValueError(f"Column {name!r} holds lists or the like. Pass drop=[{name!r}].")
    given = [(part, name) for part, name in parts.items() if name is not None or part == "target"]
    for part, name in [*given, *(("drop", n) for n in drop), *(("keep", n) for n in keep)]:
        if not pd.api.types.is_hashable(name) or name not in table.columns:
            shown = repr(name) if pd.api.types.is_hashable(name) else "a column's values"
            raise ValueError(f"{part} must name one of the columns {list(table)}, not {shown}.")
        if part != "target" and name == parts["target"]:
            raise ValueError(f"{name!r} is the target, so it cannot be in {part} too.")
        if part == "keep" and name in drop:
            raise ValueError(f"{name!r} is in both drop and keep. Take it out of one.")
    warnings = []
    for part, name in given:
        lacking, what = table[name].isna().to_numpy(), "missing"
        if part == "weights" and not lacking.all():
            as_weights(table[name].dropna(), f"The weight {name!r}")
            lacking, what = (table[name].fillna(0) == 0).to_numpy(bool), "missing or zero"
        if lacking.any():
            warnings.append(
                f"{name!r} is {what} in {lacking.sum():,} of {len(table):,} rows, which were left "
                "out. If they differ from the rest, the estimate does not speak for them."
            )
        table = table[~lacking]
    y = table[parts["target"]]
    if len(y) < FEWEST_ROWS:
        raise ValueError(
            " ".join([f"{FEWEST_ROWS} usable rows are needed, not {len(y)}.", *warnings])
        )
    if y.nunique() < 2 or y.dtype.kind in "mM":
        raise ValueError(f"The target {y.name!r} must hold numbers or labels, and must vary.")
    return table.reset_index(drop=True), warnings


def usable_inputs(
    rows: pd.DataFrame, parts: dict, drop: list, keep: list
) -> tuple[Roles, list[str]]:
    """Give a role to each column that can be an input."""
    taken = [*drop, parts["target"], parts["weights"], parts["groups"]]
    names = [name for name in rows if name in keep or name not in taken]
    warnings = []
    for name in [name for name in names if name not in (*keep, parts["time"])]:
        if rows[name].nunique() > MOST_DUMMIES:
            refuse_odd_cells(rows[name], f"keep=[{name!r}]")
        if rows[name].nunique(dropna=False) < 2:
            names.remove(name)
            warnings.append(f"{name!r} is empty or never varies, and was left out.")
        elif is_identifier(rows[name]):
            names.remove(name)
            repeats = rows[name].dropna().duplicated().any() and parts["groups"] is None
            advice = f" It repeats: to judge new ones, pass groups={name!r}." if repeats else ""
            warnings.append(
                f"{name!r} looks like an identifier, and was left out. To use it as an input, "
                f"pass keep=[{name!r}].{advice}"
            )
    if not names:
        raise ValueError(" ".join(["No column is left to predict from.", *warnings]))
    return {name: role_of(rows[name]) for name in names}, warnings


def refuse_odd_cells(column: pd.Series, remedy: str) -> None:
    """Refuse numbers that a stray word has turned into labels."""
    if odd := odd_cells(column, 0.1):
        raise ValueError(
            f"Column {column.name!r} holds numbers, but {odd[0]!r} is not one. Mend it, as "
            f"read_table helps to do, or pass {remedy} if these are labels."
        )


def repeated_rows(rows: pd.DataFrame, free: bool, seed: int) -> tuple[pd.Series | None, list[str]]:
    """Look for repeats. If the splits are `free` of groups and time, make groups of any copies."""
    if not (count := rows.duplicated().sum()):
        return None, []
    found = f"{count:,} of {len(rows):,} rows repeat an earlier row."
    groups = copies(rows, seed) if free else None
    if groups is None:
        return None, [
            f"{found} They were taken as separate cases. If they are copies, remove them."
        ]
    return groups, [
        f"{found} That is more than chance explains, so each was kept in one fold with its copies, "
        "which would otherwise flatter the estimate."
    ]
