"""Models made ready for resampling: named, seeded, and checked against the loss."""

from collections.abc import Mapping
from typing import Any

from sklearn.base import clone
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from helpers.arrays import Estimator
from helpers.losses.base import Loss
from helpers.models.grid import final_step

Models = dict[Any, Estimator]


def named(models: Any) -> Models:
    """Return the models by name. A lone estimator is named after its class."""
    if not isinstance(models, Mapping):
        if not hasattr(models, "fit"):
            raise ValueError("models must be an estimator, or a dict from names to estimators.")
        models = {type(final_step(models)[1]).__name__: models}
    if not models:
        raise ValueError("models is empty: there is nothing to assess.")
    for name, model in models.items():
        if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "get_params")):
            raise ValueError(f"Model {name!r} is not an instance of a scikit-learn estimator.")
    return dict(models)


def kind_of(model: Estimator) -> str | None:
    """Return "classifier" or "regressor", or None if the model does not say."""
    return get_tags(model).estimator_type if hasattr(model, "__sklearn_tags__") else None


def weight_keyword(model: Estimator) -> str | None:
    """Return the argument of `fit` that carries row weights to the step that predicts, if any."""
    prefix, last = final_step(model)
    for keyword in ("sample_weight", "exposure"):
        if has_fit_parameter(last, keyword):
            return prefix + keyword
    # Wrappers such as GridSearchCV and TransformedTargetRegressor pass keywords straight on.
    inner = getattr(last, "estimator", getattr(last, "regressor", None))
    passes_on = any(has_fit_parameter(last, rest) for rest in ("params", "fit_params"))
    inner_keyword = weight_keyword(inner) if passes_on and inner is not None else None
    return inner_keyword and prefix + inner_keyword


def seeded(model: Estimator, seed: int) -> Estimator:
    """Copy a model, giving the seed to every part of it that has none."""
    copy = clone(model)
    unset = [
        key
        for key, value in copy.get_params().items()
        if value is None and key.split("__")[-1] == "random_state"
    ]
    return copy.set_params(**dict.fromkeys(unset, seed)) if unset else copy


def prepare(models: Models, loss: Loss, weighted: bool, seed: int) -> Models:
    """Return seeded copies, having checked that each can do what is asked of it."""
    for name, model in models.items():
        wrong_kind = "classifier" if loss.needs == "value" else "regressor"
        if kind_of(model) == wrong_kind:
            raise ValueError(f"Loss {loss.name!r} cannot score model {name!r}, a {wrong_kind}.")
        methods = {
            "probability": ["predict_proba"],
            "score": ["predict_proba", "decision_function"],
        }.get(loss.needs, ["predict"])
        if not any(hasattr(model, method) for method in methods):
            raise ValueError(
                f"Loss {loss.name!r} needs {' or '.join(methods)}, which model {name!r} lacks."
            )
        if weighted and weight_keyword(model) is None:
            raise ValueError(f"Model {name!r} cannot take weights: its fit has no sample_weight.")
    return {name: seeded(model, seed) for name, model in models.items()}
