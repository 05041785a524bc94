"""The first step of every estimator."""

from typing import Any

from helpers.resampling.candidates import Models, named, prepare
from helpers.resampling.problem import Problem, make_problem
from helpers.validation import check_count


def set_up(
    models: Any, X: Any, y: Any, loss: Any, seed: int, **columns: Any
) -> tuple[Models, Problem]:
    """Check the models, the data and the loss against each other, before any long work."""
    check_count("seed", seed, 0)
    models = named(models)
    problem = make_problem(models.values(), X, y, loss, **columns)
    return prepare(models, problem.loss, problem.weights is not None, seed), problem


def set_up_one(model: Any, *args: Any, **columns: Any) -> tuple[Models, Problem]:
    """Do the same for an estimator that takes a single model."""
    if not hasattr(model, "fit"):
        raise ValueError("model must be one scikit-learn estimator. For several, use compare.")
    return set_up(model, *args, **columns)
