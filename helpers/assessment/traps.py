"""What would fool the estimate. Each finding is a sentence that says what to do about it."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from helpers.arrays import Floats
from helpers.assessment.inputs import Roles, encode, named, role_of
from helpers.assessment.task import CLEAR, total_evidence

ID_NAME = r"(?i:(^|[\W_])(id|uuid|key|rownames)$|^id[\W_]|^unnamed: 0$|^index$)|[a-z]I[dD]$"
GIVEAWAY = 0.9  # the share of the target's variation that one column must explain


def is_identifier(column: pd.Series) -> bool:
    """Say whether a column names its rows, or their owners, and does not describe them."""
    values, role = column.dropna(), role_of(column)
    by_name = bool(re.search(ID_NAME, str(column.name))) and values.nunique() >= 20
    distinct = values.nunique() >= max(0.95 * len(values), 20)
    if not isinstance(role, str):
        return distinct or (by_name and values.nunique() > len(values) / 20)
    if values.dtype.kind not in "iuf" or not (values.abs() < np.inf).all() or (values % 1).any():
        return False
    low, high = float(values.min()), float(values.max())
    long_code = low >= 1e7 and len(f"{low:.0f}") == len(f"{high:.0f}")
    serial = high - low < 1.5 * len(values) or long_code
    return by_name or (distinct and serial)


def odd_cells(column: pd.Series, most: float) -> list:
    """List the cells that keep a column from being numbers, if their share is under `most`."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return []
    cells = column.dropna()
    odd = cells[pd.to_numeric(cells.astype(str), errors="coerce").isna()]
    return odd.tolist() if len(odd) < most * len(cells) else []


def copies(table: pd.DataFrame, seed: int) -> pd.Series | None:
    """Number the distinct rows, if many more rows repeat than would by chance."""
    rng = np.random.default_rng(seed)
    codes = pd.DataFrame(dict(enumerate(pd.factorize(table[name])[0] for name in table)))
    repeats, by_chance = (t.duplicated().sum() for t in (codes, codes.apply(rng.permutation)))
    if repeats < 2 * by_chance + max(0.01 * len(table), 2):
        return None
    distinct = codes.groupby(list(codes)).ngroup().rename("distinct row")
    # A row that turns up very often is a common case, such as all zeros, and not a copy.
    return distinct if distinct.value_counts().max() <= max(10, 0.05 * len(table)) else None


def giveaways(table: pd.DataFrame, roles: Roles, y: pd.Series, kind: str, seed: int) -> list:
    """List inputs from which, alone, a tree predicts the held-out class, rank or zeros."""
    views = [pd.get_dummies(y) if kind == "classification" else y.rank()]
    if kind in ("count", "rate") and (y == 0).any():
        views.append(y == 0)
    tree = DecisionTreeRegressor(min_samples_leaf=2, max_leaf_nodes=200, random_state=seed)
    folds = KFold(5, shuffle=True, random_state=seed)

    def explained(name: Any, target: Floats) -> float:
        ranks = encode(table, {name: roles[name]})[["x0"]].rank(method="dense").fillna(0)
        predicted = cross_val_predict(tree, ranks.to_numpy(), target, cv=folds)
        return r2_score(target, predicted, multioutput="variance_weighted")

    return [n for n in roles if any(explained(n, v.to_numpy(float)) > GIVEAWAY for v in views)]


def about_inputs(table: pd.DataFrame, roles: Roles, grouped: bool, timed: bool) -> Iterator[str]:
    """Point out inputs that were misread, or that suggest that the rows are not independent."""
    for name in named(roles, "number"):
        if table[name].isin([np.inf, -np.inf]).any():
            yield f"{name!r} has infinite values, which were taken as gaps."
    for name in named(roles, "category"):
        for odd in odd_cells(table[name], 0.5)[:1]:
            yield f"{name!r} is mostly numbers, but {odd!r} made it a category."
    for name in [] if grouped or timed else roles:
        column = table[name].dropna()
        owners, runs = column.nunique(), column.ne(column.shift()).sum()
        clustered = runs == owners or name in named(roles, "category")
        if clustered and max(20, len(column) / 50) <= owners < 0.95 * len(column):
            yield (
                f"Each value of {name!r} has only a few rows. If it names a person or a thing, and "
                f"the model is for new ones, pass groups={name!r}."
            )
    for name in [] if timed else named(roles, "date")[:1]:
        yield f"{name!r} holds dates. If the model is to predict later rows, pass time={name!r}."


def about_target(y: pd.Series, kind: str, weights: pd.Series | None, roles: Roles) -> Iterator[str]:
    """Point out rare classes, and a target that does not go with its weights."""
    if kind == "classification":
        for label, size in y.value_counts().items():
            if size < 10:
                yield f"Class {label!r} has too few rows ({size}) to learn or to judge."
            if label in ("NA", "N/A", "NaN", "NULL", "?", ""):
                yield f"{label!r} was taken as a class. If it marks a gap, make it one."
    if weights is None:
        for name in roles:
            if kind in ("count", "rate") and "exposure" in str(name).lower():
                yield f"Rows count equally. If {name!r} is the exposure, pass weights={name!r}."
    elif kind != "classification" and y.min() >= 0:
        evidence = total_evidence(y, weights)
        if kind != "count" and evidence > CLEAR:
            yield f"The target grows with {weights.name!r}. If it is a total, pass kind='count'."
        if kind == "count" and evidence < CLEAR:
            yield (
                f"The target was divided by {weights.name!r}, but does not clearly grow with it. "
                "To take the target as it stands, pass kind='rate'."
            )
