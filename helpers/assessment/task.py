"""What kind of problem a table poses, and how to split its rows."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from helpers.losses.choose import FOR_CLASSES, FOR_NUMBERS
from helpers.splits import ForwardSplit
from helpers.validation import as_numbers, as_ranks, refuse_rows

DEFAULT_LOSS = {
    "classification": "log",
    "regression": "rmse",
    "count": "poisson",
    "rate": "poisson",
}
MOST_CLASSES = 50
FOLDS = 5
CLEAR = 2.0  # a log likelihood ratio that settles a question


def choose_kind(y: pd.Series, loss: Any, weights: pd.Series | None) -> tuple[str, str]:
    """Return the kind of problem, and the reason for it."""
    named = loss if isinstance(loss, str) else None
    if named in FOR_CLASSES or isinstance(loss, pd.DataFrame):
        return "classification", "the loss is one for classes"
    if named not in FOR_NUMBERS:
        if is_bool_dtype(y) or not is_numeric_dtype(y):
            return "classification", f"the target has {y.nunique()} labels"
        if y.nunique() == 2:
            return "classification", "the target takes two values"
    values = pd.Series(as_numbers(f"The target {y.name!r}", y))
    zeros, whole = (values == 0).mean(), (values % 1 == 0).all()
    if values.min() >= 0:
        evidence = 0.0 if weights is None else total_evidence(values, weights)
        like_counts = named == "poisson" or zeros > (
            0.01 if whole and values.skew() > 0.3 else 0.25
        )
        if (whole or like_counts) and evidence > CLEAR:
            return "count", "the target grows in step with its weight, as a total does"
        if like_counts and evidence < -CLEAR:
            return "rate", "the target is never negative, and does not grow with its weight"
        if like_counts and whole:
            return "count", "the target holds whole numbers that behave like counts"
        if like_counts:
            return "rate", "the target is never negative, and is often zero or has a Poisson loss"
    few = f", though its {y.nunique()} values may be labels" if whole and y.nunique() <= 10 else ""
    return "regression", f"the target is a number{few}"


def total_evidence(y: pd.Series, weights: pd.Series) -> float:
    """Return the log quasi-likelihood ratio of a target in step with its weight to a level one."""
    amount, share = y.to_numpy(float), weights.to_numpy(float) / weights.mean()
    fits = amount.mean(), amount.mean() * share
    dispersion = min(np.mean((amount - fit) ** 2 / fit) for fit in fits)
    return float(amount @ np.log(share) / max(dispersion, 1e-12))


def as_amounts(y: pd.Series, kind: str) -> pd.Series:
    """Return the target as numbers that suit the kind of problem."""
    amounts = as_numbers(f"The target {y.name!r}", y)
    if kind != "regression":
        refuse_rows(amounts < 0, f"A {kind} cannot be negative, but {y.name!r} is")
        if (events := np.count_nonzero(amounts)) < 2 * FOLDS:
            raise ValueError(
                f"A {kind} must be above zero in {2 * FOLDS} rows or more, but {y.name!r} is in "
                f"only {events}."
            )
    return pd.Series(amounts, name=y.name)


def as_classes(y: pd.Series) -> pd.Series:
    """Return labels that a classifier takes, having checked that there are rows enough."""
    sizes = y.astype(object).value_counts()
    if len(sizes) > MOST_CLASSES or sizes.iloc[1] < FOLDS:
        raise ValueError(
            f"The target {y.name!r} has {len(sizes)} classes, such as {sizes.index[-1]!r}. There "
            f"can be at most {MOST_CLASSES}, and two must have {FOLDS} rows or more. Merge rare "
            "classes or, if the target is an amount, convert it to numbers."
        )
    y = y.astype(object).infer_objects()
    return y if is_numeric_dtype(y) and (y % 1 == 0).all() else y.astype(str)


def choose_splits(
    y: pd.Series, kind: str, groups: pd.Series | None, time: pd.Series | None
) -> tuple[Any, str]:
    """Return splits that fit inside their own training sets, to serve both loops, in words too."""
    # No model can be fitted to one class alone, or to counts that are all zero.
    barren = {"regression": [], "classification": y.unique().tolist()}.get(kind, [0])
    if time is not None:
        ranks = as_ranks(time)
        dates = int(ranks.max()) + 1
        if dates < 3:
            raise ValueError(
                f"time needs 3 distinct values or more, but {time.name!r} has {dates}."
            )
        count = min(FOLDS, (dates - 1) // 2)
        size = dates // (2 * count + 1)
        first = y[ranks < dates - 2 * count * size]  # what the inner loop first trains on
        for value in (value for value in barren if (first == value).all()):
            raise ValueError(
                f"{y.name!r} is {value!r} in all of the {len(first):,} earliest rows by "
                f"{time.name!r}, on which the first model must train. Start the table later."
            )
        words = f"{count} forward in {time.name!r}, each trained only on earlier rows"
        shared = "" if groups is None else f", which may be of the same {groups.name!r}"
        return ForwardSplit(count, test_size=size), words + shared
    if groups is None:
        return FOLDS, f"{FOLDS} shuffled folds, which take the rows to be independent"
    if (found := groups.nunique()) < 4:
        raise ValueError(
            f"groups needs 4 distinct values or more, but {groups.name!r} has {found}."
        )
    for value in (value for value in barren if groups[y != value].nunique() < 3):
        raise ValueError(
            f"{y.name!r} is {value!r} outside one or two values of {groups.name!r}, so some "
            "training sets would hold nothing else. It must vary across more groups."
        )
    count = min(FOLDS, found // 2)
    return count, f"{count} folds that keep each {groups.name!r} whole"
