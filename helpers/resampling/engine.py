"""Carry out a plan for every model."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from helpers.arrays import Array, Indices, take
from helpers.losses.base import Loss
from helpers.resampling import least_squares
from helpers.resampling.candidates import Models
from helpers.resampling.families import group_into_families, predict_each_size, size_of
from helpers.resampling.fitting import blaming, fit, predict
from helpers.resampling.parallel import run_tasks
from helpers.resampling.plan import Plan
from helpers.resampling.problem import Problem


@dataclass
class Predictions:
    """One model's prediction for each entry of a plan, and the seconds that they took."""

    values: Array
    seconds: float = 0.0


def fit_and_predict(
    models: Models, problem: Problem, plan: Plan, n_jobs: int | None
) -> dict[Any, Predictions]:
    """Fit each model on each split and predict its rows, sharing work wherever that is exact."""
    results, unsolved = {}, {}
    for name, model in models.items():
        start = perf_counter()
        shortcut = least_squares.predict_all(model, problem, plan)
        values, solved = shortcut or (_blank(problem.loss, plan), np.zeros(len(plan), dtype=bool))
        results[name], unsolved[name] = Predictions(values, perf_counter() - start), ~solved

    longest = max(plan.n if train is None else len(train) for train in plan.trains)
    families = group_into_families(models, longest)
    work = np.argwhere(np.column_stack([unsolved[next(iter(family))] for family in families]))
    tasks = (
        (families[f], problem, plan.train(s), plan.rows[plan.entries(s)], plan.describe(s))
        for s, f in work
    )
    outcomes = run_tasks(_refit, tasks, len(work), n_jobs)
    for (split, f), (outputs, seconds) in zip(work, outcomes, strict=True):
        for name, output in zip(families[f], outputs, strict=True):
            results[name].values[plan.entries(split)] = output
            results[name].seconds += seconds / len(outputs)

    for name, result in results.items():
        _check_predictions(name, result.values, problem.loss, plan)
    return results


def _refit(
    family: Models, problem: Problem, train: Indices, rows: Indices, where: str
) -> tuple[list[Array], float]:
    """Fit a family's largest member to the training rows, and predict as each member would."""
    start = perf_counter()
    name, largest = next(reversed(family.items()))
    with blaming(name, where):
        fitted, X = fit(largest, problem, train), take(problem.X, rows)
        if len(family) == 1:
            outputs = [predict(fitted, X, problem.loss)]
        else:
            sizes = [size_of(model) for model in family.values()]
            outputs = predict_each_size(fitted, X, sizes, problem.loss)
        dimensions = 2 if problem.loss.needs == "probability" else 1
        if len(outputs[0]) != len(rows) or outputs[0].ndim != dimensions:
            raise ValueError(f"its predictions of {len(rows)} rows have shape {outputs[0].shape}")
    return outputs, perf_counter() - start


def _check_predictions(name: Any, values: Array, loss: Loss, plan: Plan) -> None:
    """Refuse predictions that the loss cannot score."""
    not_finite = ~np.isfinite(values).reshape(len(values), -1).all(axis=1)
    for bad, complaint in (
        (not_finite, "NaN or infinity"),
        (loss.outside_domain(values), f"a value outside the domain of the {loss.name} loss"),
    ):
        if bad.any():
            entry = (bad & plan.held_out if (bad & plan.held_out).any() else bad).argmax()
            raise ValueError(
                f"Model {name!r} predicted {complaint} on {plan.describe(plan.split[entry])}: "
                f"{values[entry]} for the row at position {plan.rows[entry]}."
            )


def _blank(loss: Loss, plan: Plan) -> Array:
    if loss.needs == "probability" and loss.classes is not None:
        return np.empty((len(plan.rows), len(loss.classes)))
    return np.empty(len(plan.rows), dtype=np.intp if loss.needs == "label" else float)
