"""The error of choosing a model by cross-validation, and then refitting it."""

from dataclasses import astuple, dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from helpers.arrays import Array, Estimator, Indices
from helpers.estimates.scores import best_first, cross_validate
from helpers.estimates.uncertainty import error_limits, weigh
from helpers.resampling.candidates import Models
from helpers.resampling.engine import fit_and_predict
from helpers.resampling.fitting import blaming, fit
from helpers.resampling.folds import make_plan
from helpers.resampling.parallel import run_tasks
from helpers.resampling.plan import Plan
from helpers.resampling.problem import Problem
from helpers.resampling.setup import set_up
from helpers.results import Interval
from helpers.validation import check_share


@dataclass(frozen=True, repr=False, eq=False)
class NestedEstimate(Interval):
    """The error of a way of choosing, and the model that it chooses.

    Attributes
    ----------
    estimate, lower, upper : float
    choices : list of names
        The winner within each outer split.
    fold_scores : pandas.Series
        That winner's score on the split's test rows.
    best : name
        The winner on all rows.
    model : estimator
        That winner, refitted on all rows: the one to keep.
    """

    choices: list[Any]
    fold_scores: pd.Series
    best: Any
    model: Estimator

    def _shown(self) -> pd.DataFrame:
        limits = {name: [getattr(self, name)] for name in ("estimate", "lower", "upper")}
        table = pd.DataFrame(limits | {"model to keep": [self.best]}, index=["choose, then refit"])
        return table.rename_axis(columns="procedure")


def nested_cv(
    models: Any,
    X: Any,
    y: Any,
    *,
    loss: Any,
    cv: Any = 10,
    inner_cv: Any = 5,
    weights: Any = None,
    groups: Any = None,
    time: Any = None,
    positive: Any = None,
    level: float = 0.95,
    seed: int = 0,
    n_jobs: int | None = None,
) -> NestedEstimate:
    """Estimate the error of "choose by cross-validation, then refit", by cross-validating it.

    Parameters
    ----------
    models, X, y, loss, cv, weights, groups, time, positive, level, seed, n_jobs
        As in `compare`. Weights, groups and time apply in both loops.
    inner_cv : int or splitter, default 5
        The splits that choose a model within each outer training set.

    Returns
    -------
    NestedEstimate
        With ``estimate``, ``lower``, ``upper``, ``choices``, ``best`` and ``model``.

    Notes
    -----
    The interval is `compare`'s, and errs in the same ways. It targets the expected error of the
    whole procedure on n rows, not that of the model which happened to win here.

    Examples
    --------
    >>> toy = hp.load("toy")
    >>> models = hp.grid(hp.PolynomialRegression(), degree=[1, 2, 3])
    >>> hp.nested_cv(models, toy[["X"]], toy["Y"], loss="rmse").model
    PolynomialRegression()
    """
    check_share("level", level)
    if not isinstance(inner_cv, Integral) and not hasattr(inner_cv, "get_n_splits"):
        raise ValueError("inner_cv must be a count or a splitter, as its rows change each time.")
    models, problem = set_up(
        models, X, y, loss, seed, weights=weights, groups=groups, time=time, positive=positive
    )
    plan = make_plan(cv, problem, seed)
    if plan.forward and problem.time is None:  # the rows' order is their time, in both loops
        problem = replace(problem, time=np.arange(problem.n))
    larger, repeated = plan.with_rechecks()
    tasks = (
        (models, problem, plan.train(j), larger.rows[larger.entries(j)], inner_cv, seed, j)
        for j in range(len(plan))
    )
    choices, parts = zip(*run_tasks(_choose_and_predict, tasks, len(plan), n_jobs), strict=True)
    predicted = np.concatenate(parts)
    evidence = weigh("chosen by cross-validation", predicted, problem, plan, larger, repeated)

    best = _choose(models, problem, inner_cv, seed, n_jobs)
    with blaming(best, "all rows"):
        model = fit(models[best], problem, np.arange(problem.n))
    fold_scores = pd.Series(problem.loss.report(evidence.scores.per_split())).rename_axis("split")
    estimate, lower, upper = astuple(error_limits(evidence, level))
    return NestedEstimate(estimate, lower, upper, list(choices), fold_scores, best, model)


def _choose(models: Models, problem: Problem, cv: Any, seed: int, n_jobs: int | None) -> Any:
    return best_first(cross_validate(models, problem, make_plan(cv, problem, seed), n_jobs))[0]


def _choose_and_predict(
    models: Models, problem: Problem, train: Indices, rows: Indices, cv: Any, seed: int, split: int
) -> tuple[Any, Array]:
    try:
        name = _choose(models, problem.subset(train), cv, seed, n_jobs=1)
    except ValueError as error:
        raise ValueError(f"In the inner loop of outer split {split}: {error}") from error
    plan = replace(Plan.of(problem.n, [train], [rows]), label="outer split {}", first=split)
    return name, fit_and_predict({name: models[name]}, problem, plan, n_jobs=1)[name].values
