"""The reader's own measures, and scikit-learn's scorers, made into records of a loss."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator

from helpers._arguments import as_numbers
from helpers._arrays import Array, Floats
from helpers.losses import Loss, Prediction, choose_loss, number_classes, positive_class


@dataclass(frozen=True)
class Measure:
    """A function, with what it judges and which way is better."""

    function: Callable[..., Any]
    on: Prediction
    higher_is_better: bool


def measure(
    function: Callable[..., Any], *, on: Prediction = "value", higher_is_better: bool = False
) -> Measure:
    """Make a function of your own into a measure, to pass as ``loss``.

    Parameters
    ----------
    function : function
        ``function(y, predicted)`` gives one loss a row, or one number for the sample. In the
        second case it must take ``sample_weight``, if there are weights.
    on : {"value", "label", "probability", "score"}, default "value"
        What is predicted: a number, a class, its probability, or a score that only ranks. For the
        last two, with two classes or with ``positive=``, `y` is 1 for the positive class and
        otherwise 0, and `predicted` is that class's. With more classes, `y` holds the labels and
        `predicted` has one column a class, in sorted order. Labels come as they are or, with
        ``positive=``, as 1 and 0.
    higher_is_better : bool, default False

    Returns
    -------
    Measure

    Notes
    -----
    One number for the sample is worked out within each split, never across, and the splits are
    averaged by their weight. Some such measures, like R squared, are biased on small test sets.
    The interval allows for that, but the estimate does not: use fewer folds on few rows.

    Examples
    --------
    >>> from sklearn.metrics import r2_score
    >>> toy, r2 = hp.load("toy"), hp.measure(r2_score, higher_is_better=True)
    >>> curve = hp.PolynomialRegression()
    >>> models = hp.grid(curve, "degree {degree}", degree=[1, 3])
    >>> hp.compare(models, toy[["X"]], toy["Y"], loss=r2).best
    'degree 3'
    """
    if not callable(function) or _is_scorer(function):
        raise ValueError("measure needs a function(y, predicted). Pass a scorer as loss= itself.")
    if on not in get_args(Prediction):
        raise ValueError(f"on must be one of {', '.join(get_args(Prediction))}, not {on!r}.")
    if not isinstance(higher_is_better, bool | np.bool_):
        raise ValueError(f"higher_is_better must be True or False, not {higher_is_better!r}.")
    return Measure(function, on, bool(higher_is_better))


def as_loss(
    loss: Any, y: Any, positive: Any = None, classifying: bool = False, weighted: bool = False
) -> tuple[Loss, Array]:
    """Return the record of anything that may be passed as ``loss``, and y as it wants it."""
    if isinstance(loss, Measure):
        return _from_measure(loss, y, positive, classifying, weighted)
    if _is_scorer(loss):
        return _from_scorer(loss, y, positive, classifying, weighted)
    if not callable(loss):
        return choose_loss(loss, y, positive)
    if classifying:
        raise ValueError(
            "A classifier can give a loss function labels, probabilities or scores. Say which: "
            "loss=hp.measure(function, on='label'), or on='probability', or on='score'."
        )
    return _from_measure(measure(loss), y, positive, classifying, weighted, bare=True)


def _from_measure(
    given: Measure, y: Any, positive: Any, classifying: bool, weighted: bool, bare: bool = False
) -> tuple[Loss, Array]:
    name = getattr(getattr(given.function, "func", given.function), "__name__", "loss")
    # A regressor's predictions are its scores.
    on: Prediction = "value" if given.on == "score" and not classifying else given.on
    classes, target = (None, as_numbers("y", y)) if on == "value" else number_classes(y)
    place = None
    if classes is not None and (positive is not None or (len(classes) == 2 and on != "label")):
        place = positive_class(name, classes, positive)

    def call(y: Array, predicted: Array, **weights: Floats) -> Array:
        if place is not None:
            y = (y == place).astype(int)
            predicted = (predicted == place).astype(int) if on == "label" else predicted[:, place]
        elif classes is not None:
            y, predicted = classes[y], classes[predicted] if on == "label" else predicted
        return np.asarray(given.function(y.copy(), predicted.copy(), **weights), dtype=float)

    def per_row(y: Array, predicted: Array) -> Floats:
        values = call(y, predicted)
        if values.shape != y.shape:
            raise ValueError(
                f"A measure must give one loss per row or one number, but for {len(y)} rows "
                f"{name} returned shape {values.shape}."
            )
        return values

    def whole_sample(y: Array, predicted: Array, weights: Floats) -> float:
        return float(call(y, predicted, sample_weight=weights) if weighted else call(y, predicted))

    record = Loss(
        name=name,
        label=name,
        on=on,
        formula=per_row,
        low=-np.inf,
        higher_is_better=given.higher_is_better,
        classes=classes,
        positive=1 if place is None else place,
    )

    def shape_of_result(y: Array, predicted: Array) -> tuple[int, ...]:
        with suppress(TypeError):  # it may insist on its weights
            return call(y, predicted).shape
        return np.shape(whole_sample(y, predicted, np.ones(len(y))))

    if _try_out(record, shape_of_result, target) == ():
        if bare:
            raise ValueError(
                f"A bare loss function must return one loss per row, but {name} returns one "
                "number. Say which way is better: loss=hp.measure(function, higher_is_better=...)."
            )
        record = _of_a_sample(record, whole_sample, target)
        _check_direction(record, target)
        return record, target
    _try_out(record, per_row, target)
    return record, target


def _is_scorer(loss: Any) -> bool:
    return callable(loss) and hasattr(loss, "get_metadata_routing")


class Echo(BaseEstimator):
    """Stands in for a fitted model before a scorer: given predictions as X, it hands them back."""

    def __init__(self, classes: Array | None, methods: tuple[str, ...] = ()) -> None:
        self.classes, self.methods, self.classes_ = classes, methods, classes
        self.asked_for: list[str] = []

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "regressor" if self.classes is None else "classifier"
        return tags

    def __getattr__(self, method: str) -> Callable[[Array], Array]:
        if method in ("predict", "predict_proba", "decision_function"):
            self.asked_for.append(method)
        if method.startswith("_") or method not in self.methods:
            raise AttributeError(method)

        def echo(predicted: Array) -> Array:
            if method == "predict" and self.classes is not None:
                return self.classes[predicted]
            one_column = method == "decision_function" and predicted.shape[1] == 2
            return (predicted[:, 1] if one_column else predicted).copy()

        echo.__name__ = method
        return echo


def _from_scorer(
    scorer: Any, y: Any, positive: Any, classifying: bool, weighted: bool
) -> tuple[Loss, Array]:
    if positive is not None:
        raise ValueError("A scorer chooses its own class: use make_scorer(..., pos_label=).")
    classes, target = number_classes(y) if classifying else (None, as_numbers("y", y))
    silent = Echo(classes)
    with suppress(AttributeError):  # a model with no methods learns which the scorer looks for
        scorer(silent, target, target)
    methods = tuple(dict.fromkeys(silent.asked_for))
    name = repr(scorer).removeprefix("make_scorer(").split(",")[0]
    name = f"negative {name}" if "greater_is_better=False" in repr(scorer) else name
    on: Prediction
    if "predict" in methods and (len(methods) == 1 or not classifying):
        on, method = "label" if classifying else "value", "predict"
    elif not classifying or not methods:
        raise ValueError(f"The scorer {name} needs more of a model than these models predict.")
    elif methods == ("predict_proba",):
        on, method = "probability", "predict_proba"
    else:  # given a column for each class, the scorer picks its own positive one
        on, method = "score", "predict_proba" if "predict_proba" in methods else methods[0]

    def whole_sample(y: Array, predicted: Array, weights: Floats) -> float:
        labels = y.copy() if classes is None else classes[y]
        extras = {"sample_weight": weights} if weighted else {}
        # Routing only guards the passing of weights, which were asked for here.
        with config_context(enable_metadata_routing=False):
            return float(scorer(Echo(classes, (method,)), predicted, labels, **extras))

    record = Loss(
        name=name,
        label=name,
        on=on,
        formula=whole_sample,
        higher_is_better=True,
        methods=methods if on == "score" else (),
        classes=classes,
    )
    return _of_a_sample(record, whole_sample, target), target


def _of_a_sample(record: Loss, formula: Callable[..., float], target: Array) -> Loss:
    """Complete the record of a measure of a whole sample, having tried it before any fit."""

    def unweighted(y: Array, predicted: Array) -> float:
        return formula(y, predicted, np.ones(len(y)))

    _try_out(record, unweighted, target)
    best = -record.sign * np.inf
    with suppress(ValueError):  # a deviance, say, may not allow a perfect prediction of zero
        perfect = _try_out(record, unweighted, target, skill=1.0)
        best = best if np.isnan(perfect) else perfect
    low, high = (-np.inf, best) if record.higher_is_better else (best, np.inf)
    return replace(record, formula=formula, over="sample", low=low, high=high)


def _check_direction(loss: Loss, target: Array) -> None:
    """Refuse a measure by which perfect predictions would lose to flat ones."""
    perfect, flat = loss.best, np.nan
    with suppress(ValueError):
        ones = np.ones(len(target))
        flat = _try_out(loss, lambda y, predicted: loss.formula(y, predicted, ones), target, 0.0)
    if loss.sign * (perfect - flat) > 0 and not np.isclose(perfect, flat):
        raise ValueError(
            f"Perfect predictions get {perfect:.3g} from {loss.name}, and flat ones {flat:.3g}. "
            f"Pass higher_is_better={not loss.higher_is_better} to hp.measure."
        )


def made_up_predictions(loss: Loss, target: Array, skill: float) -> Array:
    """Return predictions that run from flat to perfect as their skill goes from 0 to 1."""
    if loss.classes is None:
        return skill * target + (1 - skill) * target.mean()
    if loss.on == "label":
        return target if skill else np.zeros_like(target)
    return skill * np.eye(loss.class_count)[target] + (1 - skill) / loss.class_count


def _try_out(
    loss: Loss, function: Callable[[Array, Array], Any], target: Array, skill: float = 0.5
) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return function(target, made_up_predictions(loss, target, skill))
    except Exception as error:
        raise ValueError(
            f"The measure {loss.name} cannot score this target, on={loss.on!r}: {error}"
        ) from error
