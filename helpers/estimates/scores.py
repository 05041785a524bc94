"""One model's held-out losses, and the sums of them that every estimate is made of."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from helpers.arrays import Array, Floats, Indices, ratio
from helpers.resampling.candidates import Models
from helpers.resampling.engine import fit_and_predict
from helpers.resampling.plan import Plan
from helpers.resampling.problem import Problem


@dataclass(frozen=True)
class Scores:
    """The value and weight of each prediction of a plan."""

    problem: Problem
    plan: Plan
    values: Floats
    weights: Floats

    @cached_property
    def mean(self) -> float:
        """Pool over all predictions."""
        return float(self.values @ self.weights / self.weights.sum())

    def per_split(self) -> Floats:
        """Return each split's mean, or NaN where it is undefined."""
        split = self.plan.split
        return ratio(
            np.bincount(split, self.values * self.weights), np.bincount(split, self.weights)
        )

    def pulls(self, values: Floats, weights: Floats) -> Floats:
        """Return how far each value pulls the pooled mean. Their squares sum to its variance."""
        scale = self.problem.loss.rows_per_term / self.weights.sum()
        return scale * weights * (values - self.mean)

    def by_unit(self, amounts: Floats) -> Array:
        """Sum amounts within each row, or group, that was tested: these are independent."""
        return np.bincount(self._unit, amounts)

    @cached_property
    def _unit(self) -> Indices:
        unit = self.problem.units[self.plan.rows]
        return (np.bincount(unit) > 0).cumsum()[unit] - 1

    def variance(self) -> float:
        """Return the variance of the mean, were the units' losses independent."""
        pulls = self.by_unit(self.pulls(self.values, self.weights))
        return float(pulls @ pulls * len(pulls) / (len(pulls) - 1)) if len(pulls) > 1 else np.inf

    def bounds(self) -> tuple[float, float]:
        """Return the loss's range. One that has no stated floor and is never negative gets 0."""
        loss = self.problem.loss
        return (0.0 if loss.low == -np.inf and self.values.min() >= 0 else loss.low), loss.high


def score(name: Any, predicted: Array, problem: Problem, plan: Plan) -> Scores:
    """Score a model's predictions, refusing a measure that comes out undefined."""
    loss, rows = problem.loss, plan.rows
    values, weights = loss.tally(problem.y[rows], predicted, problem.weights_of(rows), plan.split)
    if not np.isfinite(values).all():
        where = plan.describe(plan.split[np.isfinite(values).argmin()])
        raise ValueError(f"The {loss.name} loss of model {name!r} is NaN or infinite on {where}.")
    if not weights.any():
        raise ValueError(f"{loss.name} is undefined for model {name!r}: {loss.undefined}.")
    return Scores(problem, plan, values, weights)


def cross_validate(
    models: Models, problem: Problem, plan: Plan, n_jobs: int | None
) -> dict[Any, Scores]:
    """Carry out a plan and score every model."""
    predictions = fit_and_predict(models, problem, plan, n_jobs)
    return {name: score(name, made.values, problem, plan) for name, made in predictions.items()}


def best_first(scores: dict[Any, Scores]) -> list[Any]:
    """Rank the names. Scores equal up to rounding error keep the order given."""

    def worseness(name: Any) -> float:
        return scores[name].problem.loss.sign * float(f"{scores[name].mean:.11e}")

    return sorted(scores, key=worseness)
