"""Cross-validate several models on the same splits."""

from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd

from helpers.arrays import Array
from helpers.estimates.comparison import Comparison
from helpers.estimates.scores import best_first
from helpers.estimates.uncertainty import error_limits, gap_limits, weigh
from helpers.losses.base import Loss
from helpers.resampling.engine import fit_and_predict
from helpers.resampling.folds import make_plan
from helpers.resampling.plan import Plan
from helpers.resampling.setup import set_up
from helpers.validation import check_share

COLUMNS = ["estimate", "lower", "upper", "gap", "gap_lower", "gap_upper", "fold_mean", "fold_sd"]


def compare(
    models: Any,
    X: Any,
    y: Any,
    *,
    loss: Any,
    cv: Any = 10,
    weights: Any = None,
    groups: Any = None,
    time: Any = None,
    positive: Any = None,
    level: float = 0.95,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Cross-validate models on shared splits, with intervals for their errors and their gaps.

    Parameters
    ----------
    models : dict or estimator
        Names and scikit-learn estimators or pipelines. They are copied, never fitted in place.
    X, y : array, data frame or series
        Inputs and target. A data frame reaches the models as a data frame.
    loss : str, data frame or function
        For numbers: "squared", "rmse", "absolute", or the deviances "poisson" and "gamma".
        For classes: "zero_one"; "log" (-log p, with p at least 2.2e-16); "brier"; a cost matrix
        (rows true, columns predicted); or, with higher better, "auc" (over pairs within each
        split), "recall", "precision" and "f1". Or ``loss(y, predicted)``, giving one loss a row.
    cv : int, splitter or list of (train, test), default 10
        A count shuffles by `seed`, stratifies classes and keeps groups whole. With `time` it
        means forward splits.
    weights : array, optional
        Each row's exposure, not a count of repeated rows. It reaches the fit of each model's
        last step, the score and the interval.
    groups : array, optional
        Rows that belong together, such as one person's. They stay on one side of each split,
        unless the split is in time.
    time : array, optional
        Each row's date. Every split must then train on strictly earlier dates than it tests.
    positive : label, optional
        The class of interest for AUC, recall, precision and F1, unless labels are 0/1 or boolean.
    level : float, default 0.95
    seed : int, default 0
        Seeds the folds, and any model whose ``random_state`` is None.
    n_jobs : int, optional
        Processes to use. By default all cores, once the work proves long enough to repay them.

    Returns
    -------
    Comparison
        With ``table``, ``best``, ``contenders``, ``plot()`` and ``one_standard_error()``.

    Notes
    -----
    Each interval targets Err: the error on new rows, averaged over training sets of all n rows.
    It usually errs wide. It sits too high where the learning curve is still steep, as each fit
    sees fewer than n rows. It sits too low when the noise has a very heavy tail, because most
    samples lack the largest values: for least squares on 100 rows with log-normal noise, a 95%
    interval covers about 84% of the time, by squared or absolute loss. In time, it targets the
    error over periods like those tested, and is too narrow if errors stay correlated for longer
    than a test block: coverage then fell to 70%. The best model's estimate flatters it when many
    were tried: `nested_cv` allows for that.

    Examples
    --------
    >>> toy = hp.load("toy")
    >>> models = hp.grid(hp.PolynomialRegression(), "degree {degree}", degree=[1, 3, 8])
    >>> result = hp.compare(models, toy[["X"]], toy["Y"], loss="rmse")
    >>> result.best, result.contenders
    ('degree 3', ['degree 3', 'degree 8'])
    """
    check_share("level", level)
    models, problem = set_up(
        models, X, y, loss, seed, weights=weights, groups=groups, time=time, positive=positive
    )
    plan = make_plan(cv, problem, seed)
    larger, repeated = plan.with_rechecks()
    made = fit_and_predict(models, problem, larger, n_jobs)
    evidence = {
        name: weigh(name, made[name].values, problem, plan, larger, repeated) for name in models
    }
    ranking = best_first({name: evidence[name].scores for name in models})
    best, tail = evidence[ranking[0]], (1 - level) / 2
    folds = {name: problem.loss.report(evidence[name].scores.per_split()) for name in models}
    table = [
        astuple(error_limits(evidence[name], level))
        + astuple(gap_limits(evidence[name], best, tail))
        + _mean_and_sd(folds[name])
        for name in ranking
    ]
    # Any of the others might have come first by luck, so the risk is shared among them.
    shared_tail = tail / max(len(models) - 1, 1)
    contenders = [n for n in ranking if gap_limits(evidence[n], best, shared_tail).lower <= 0]
    held_out = {name: made[name].values[larger.held_out] for name in models}
    return Comparison(
        table=pd.DataFrame(table, pd.Index(ranking, name="model", tupleize_cols=False), COLUMNS),
        contenders=contenders,
        fold_scores=pd.DataFrame(folds).rename_axis("split"),
        predictions=_prediction_table(held_out, problem.loss, plan),
        seconds=pd.Series({name: made[name].seconds / len(plan) for name in models}),
        loss=problem.loss.name,
        level=level,
        _weights=problem.weights_of(plan.rows),
    )


def _mean_and_sd(scores: Array) -> tuple[float, float]:
    defined = scores[~np.isnan(scores)]
    return defined.mean(), defined.std(ddof=1) if len(defined) > 1 else np.nan


def _prediction_table(predicted: dict[Any, Array], loss: Loss, plan: Plan) -> pd.DataFrame:
    index = pd.MultiIndex(
        [range(len(plan)), range(plan.n)], [plan.split, plan.rows], names=["split", "row"]
    )
    if loss.classes is not None and loss.needs == "label":
        predicted = {name: loss.classes[codes] for name, codes in predicted.items()}
    if loss.classes is not None and loss.needs == "probability":
        predicted = {
            (name, label): column
            for name, probabilities in predicted.items()
            for label, column in zip(loss.classes.tolist(), probabilities.T, strict=True)
        }
    return pd.DataFrame(predicted, index)
