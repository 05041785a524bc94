"""From the reader's `loss` and target to a measure that suits them both."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.arrays import Array
from helpers.losses import classes as of_classes
from helpers.losses import numeric
from helpers.losses.base import Loss
from helpers.losses.custom import Custom
from helpers.losses.ranking import AreaUnderCurve
from helpers.validation import as_column, as_numbers, refuse_rows

FOR_NUMBERS = {
    "squared": numeric.Squared,
    "rmse": numeric.RootMeanSquared,
    "absolute": numeric.Absolute,
    "poisson": numeric.Poisson,
    "gamma": numeric.Gamma,
}
RATES = {"recall": of_classes.Recall, "precision": of_classes.Precision, "f1": of_classes.F1}
FOR_CLASSES = ("zero_one", "log", "brier", "auc", *RATES)


def choose_loss(
    loss: Any, y: Any, positive: Any = None, classifying: bool = False
) -> tuple[Loss, Array]:
    """Return the measure, and the target as it wants it: numbers, or numbered classes.

    `classifying` matters only for a loss function, whose kind cannot be told from its name.
    """
    if isinstance(loss, str) and loss in FOR_NUMBERS:
        target = as_numbers(f"The target y (for loss {loss!r})", y)
        if loss == "poisson":
            refuse_rows(target < 0, "The poisson loss needs y >= 0, but the target is negative")
        if loss == "gamma":
            refuse_rows(target <= 0, "The gamma loss needs y > 0, but the target is not positive")
        return FOR_NUMBERS[loss](name=loss, needs="value"), target
    if callable(loss):
        classes, target = _number_classes(y) if classifying else (None, as_numbers("y", y))
        custom = Custom(
            name=getattr(loss, "__name__", "loss"),
            needs="label" if classifying else "value",
            classes=classes,
            low=-np.inf,
            function=loss,
        )
        with np.errstate(all="ignore"):
            custom.per_row(target, target)  # a loss of the wrong shape fails now, before any fit
        return custom, target
    if isinstance(loss, pd.DataFrame):
        classes, target = _number_classes(y)
        return _cost_matrix(loss, classes), target
    if isinstance(loss, str) and loss in FOR_CLASSES:
        classes, target = _number_classes(y)
        return _for_classes(loss, classes, positive), target
    raise ValueError(
        f"Unknown loss {loss!r}. Use one of {', '.join([*FOR_NUMBERS, *FOR_CLASSES])}, "
        "a cost matrix as a data frame, or a function giving one loss per row."
    )


def _number_classes(y: Any) -> tuple[Array, Array]:
    labels = as_column("The target y", y)
    if labels.dtype.kind == "f":
        refuse_rows(labels % 1 != 0, "This loss needs classes, but the target y is continuous")
    if pd.api.types.infer_dtype(labels).startswith("mixed"):
        raise ValueError("The target y mixes text with other kinds of label.")
    codes, classes = pd.factorize(labels, sort=True)
    if len(classes) < 2:
        raise ValueError(f"The target y holds only one class: {classes.tolist()}.")
    return classes, codes


def _for_classes(name: str, classes: Array, positive: Any) -> Loss:
    if name == "zero_one":
        return of_classes.ZeroOne(name=name, needs="label", classes=classes, high=1)
    if name == "log":
        return of_classes.Log(name=name, needs="probability", classes=classes)
    if name == "brier":
        worst = 1 if len(classes) == 2 else 2
        return of_classes.Brier(name=name, needs="probability", classes=classes, high=worst)
    code = _positive_class(name, classes.tolist(), positive)
    if name == "auc":
        return AreaUnderCurve(name=name, needs="score", classes=classes, positive=code, high=1)
    return RATES[name](name=name, needs="label", classes=classes, positive=code, high=1)


def _positive_class(name: str, labels: list[Any], positive: Any) -> int:
    if positive is None and labels == [0, 1]:
        return 1
    if positive not in labels:
        given = "" if positive is None else f", not {positive!r}"
        raise ValueError(f"{name} needs positive= to name one of the classes {labels}{given}.")
    return labels.index(positive)


def _cost_matrix(costs: pd.DataFrame, classes: Array) -> Loss:
    labels = classes.tolist()
    places = []
    for side, names in (("row", costs.index.tolist()), ("column", costs.columns.tolist())):
        for label in labels:
            if names.count(label) != 1:
                raise ValueError(f"The cost matrix needs exactly one {side} for class {label!r}.")
        places.append([names.index(label) for label in labels])
    cells = costs.to_numpy()[np.ix_(*places)]
    table = as_numbers("The cost matrix", cells.ravel()).reshape(cells.shape)
    return of_classes.Cost(
        name="cost", needs="label", classes=classes, costs=table, low=table.min(), high=table.max()
    )
