"""Cross-validation: of several models, and of choosing among them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers._arguments import check_share
from helpers._arrays import Array, Estimator, Indices, Models
from helpers._fitting import fit, naming_failures, predict_splits
from helpers._parallel import run_tasks
from helpers._problem import Problem, set_up
from helpers.held_out import HeldOut, best_first, check_test_sets, cross_validate, with_rechecks
from helpers.intervals import error_limits, gap_limits
from helpers.plots import plot_intervals
from helpers.results import Interval, Result
from helpers.splits import Splits, make_splits


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """Cross-validated errors of several models, on shared splits.

    Attributes
    ----------
    table : pandas.DataFrame
        One row a model, best first. ``estimate`` is pooled over rows; ``lower`` and ``upper``
        bound the expected error at the folds' training size. ``gap``, ``gap_lower`` and
        ``gap_upper`` say how much worse the model is than the best. ``fold_mean`` and ``fold_sd``
        summarise the per-split scores.
    best : name
    contenders : list of names
        The models that the data cannot rule out as best, allowing for how many were tried.
    fold_scores : pandas.DataFrame
        One row a split, one column a model. NaN where a split's score is undefined.
    predictions : pandas.DataFrame
        Held-out predictions by split and row position, one column a model (for probabilities,
        one a model and class; for a measure of ranking, the scores, which need not be
        probabilities). They are on the scale of y: with exposures as weights, rates per
        unit of exposure. `predicted_totals` multiplies them out.
    seconds : pandas.Series
        Time spent fitting and predicting, per split. Models that shared a fit share its time.
    """

    table: pd.DataFrame
    contenders: list[Any]
    fold_scores: pd.DataFrame
    predictions: pd.DataFrame
    seconds: pd.Series
    loss: str
    level: float
    _weights: np.ndarray = field(repr=False)

    @property
    def best(self) -> Any:
        """The name of the model with the best estimate."""
        return self.table.index[0]

    @property
    def predicted_totals(self) -> pd.DataFrame:
        """Each predicted rate times its row's weight, such as a policy's expected claims."""
        return self.predictions.mul(self._weights, axis="index")

    def one_standard_error(self, simplest_first: Sequence[Any] | None = None) -> Any:
        """Return the simplest model whose estimate is within one standard error of the best.

        The standard error is the textbook rule's: the SD of the best model's fold scores, over
        the root of the number of folds in one repeat. Models count as simpler the earlier they
        were given to `compare`, unless `simplest_first` lists them.
        """
        order = list(self.fold_scores.columns if simplest_first is None else simplest_first)
        if unknown := [name for name in order if name not in self.table.index]:
            raise ValueError(f"{unknown[0]!r} is not one of the models compared.")
        rows = self.predictions.index.get_level_values("row")
        folds = len(self.fold_scores) * rows.nunique() / len(rows)
        margin = self.table["fold_sd"].iloc[0] / np.sqrt(folds)
        if np.isnan(margin):
            raise ValueError("The one-standard-error rule needs at least two splits.")
        return next((name for name in order if self.table["gap"].loc[name] <= margin), self.best)

    def plot(self, gaps: bool = False, ax: Axes | None = None) -> Axes:
        """Draw each model's interval, or its gap from the best. Contenders are filled dots."""
        columns = ["gap", "gap_lower", "gap_upper"] if gaps else ["estimate", "lower", "upper"]
        what = f"{self.loss}: worse than the best by" if gaps else self.loss
        return plot_intervals(
            self.table[columns],
            label=f"{what} ({100 * self.level:g}% interval)",
            filled=self.contenders,
            reference=0 if gaps else None,
            ax=ax,
        )

    def _shown(self) -> pd.DataFrame:
        return self.table.rename_axis(index=None, columns="model")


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
    loss : str, data frame, measure or scorer
        For numbers: "squared", "rmse", "absolute", the deviances "poisson" and "gamma", `tweedie`,
        `pinball`, or a function ``loss(y, predicted)`` that gives one loss a row.
        For classes: "zero_one"; "log" (-log p, with p at least 2.2e-16); "brier"; a cost matrix
        (rows true, columns predicted); or, with higher better, "auc" (over pairs within each
        split), "recall", "precision" and "f1".
        For either: a `measure` of your own, or a scikit-learn scorer, which keeps its sign.
    cv : int, splitter or list of (train, test), default 10
        A count shuffles by `seed`, stratifies classes and keeps groups whole. With `time` it
        means forward splits.
    weights : array, optional
        Each row's exposure, not a count of repeated rows. It reaches the fit of each model's
        last step and of whatever that wraps, the score and the interval.
    groups : array, optional
        Rows that belong together, such as one person's. They stay on one side of each split,
        a model's own splits included, unless the split is in time.
    time : array, optional
        Each row's date. Every split, a model's own included, must then train on strictly earlier
        dates than it tests.
    positive : label, optional
        The class of interest for AUC, recall, precision and F1, unless labels are 0/1 or boolean.
    level : float, default 0.95
    seed : int, default 0
        Seeds the folds, and any splitter or part of a model that has no seed of its own.
    n_jobs : int, optional
        Processes to use, or -1 for all cores. By default one, unless ``joblib.parallel_config``
        says otherwise. It changes no result.

    Returns
    -------
    Comparison
        With ``table``, ``best``, ``contenders``, ``plot()`` and ``one_standard_error()``.

    Notes
    -----
    Each confidence interval targets the error on new rows, averaged over training sets of the
    folds' size: nine tenths of the rows, with ten folds. A refit to all the rows usually does a
    little better, and much better where the learning curve is steep. With `groups`, the new rows
    come from new groups. With `time`, they come from the periods that follow training windows
    like those used. The recipe is this book's own. It errs wide, above all with few groups or
    lasting shocks. It can sit too low when much of the error comes from rows so rare that most
    samples hold no sign of them. The best model's estimate flatters it when many were tried:
    `nested_cv` allows for that.

    Examples
    --------
    >>> toy = hp.load("toy")
    >>> curve = hp.PolynomialRegression()
    >>> models = hp.grid(curve, "degree {degree}", degree=[1, 3, 8])
    >>> result = hp.compare(models, toy[["X"]], toy["Y"], loss="rmse")
    >>> result.best, result.contenders
    ('degree 3', ['degree 3', 'degree 8'])
    """
    check_share("level", level)
    models, problem = set_up(
        models, X, y, loss, seed, weights=weights, groups=groups, time=time, positive=positive
    )
    splits = make_splits(cv, problem, seed)
    held_out = cross_validate(models, problem, splits, n_jobs)
    return summarise(held_out, level)


def summarise(held_out: dict[Any, HeldOut], level: float) -> Comparison:
    """Rank some models by their held-out predictions, with intervals for errors and gaps."""
    ranking, tail = best_first(held_out), (1 - level) / 2
    best = held_out[ranking[0]]
    problem, splits = best.problem, best.splits
    fold_scores = {name: problem.loss.report(one.per_split()) for name, one in held_out.items()}
    # Any of the others might have come first by luck, so a contender's risk is shared among them.
    shared_tail = tail / max(len(ranking) - 1, 1)
    table, contenders = [], []
    for name in ranking:
        error, gap = error_limits(held_out[name], level), gap_limits(held_out[name], best, tail)
        figures = error.estimate, error.lower, error.upper, gap.estimate, gap.lower, gap.upper
        table.append(figures + _mean_and_sd(fold_scores[name]))
        if gap.lower <= 0 or gap_limits(held_out[name], best, shared_tail).lower <= 0:
            contenders.append(name)
    return Comparison(
        table=pd.DataFrame(table, pd.Index(ranking, name="model", tupleize_cols=False), COLUMNS),
        contenders=contenders,
        fold_scores=pd.DataFrame(fold_scores).rename_axis("split"),
        predictions=prediction_table(held_out),
        seconds=pd.Series({name: one.seconds / len(splits) for name, one in held_out.items()}),
        loss=problem.loss.name,
        level=level,
        _weights=problem.weights_of(splits.rows),
    )


def _mean_and_sd(scores: Array) -> tuple[float, float]:
    defined = scores[~np.isnan(scores)]
    return defined.mean(), defined.std(ddof=1) if len(defined) > 1 else np.nan


def prediction_table(held_out: dict[Any, HeldOut]) -> pd.DataFrame:
    """Lay out held-out predictions by split and row, with the classes under their own labels."""
    columns: dict[Any, Array] = {}
    for name, one in held_out.items():
        loss, splits = one.problem.loss, one.splits
        if loss.classes is None:
            columns[name] = one.predicted
        elif loss.on == "label":
            columns[name] = loss.classes[one.predicted]
        elif loss.on == "score" and (loss.over == "pair" or len(loss.classes) == 2):
            columns[name] = one.predicted[:, loss.positive]
        else:
            for label, column in zip(loss.classes.tolist(), one.predicted.T, strict=True):
                columns[name, label] = column
    index = pd.MultiIndex(
        [range(len(splits)), range(splits.n)], [splits.split, splits.rows], names=["split", "row"]
    )
    return pd.DataFrame(columns, index)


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
    predictions : pandas.DataFrame
        Its predictions of those rows, laid out as `compare`'s, under the name "chosen".
    best : name
        The winner on all rows.
    model : estimator
        That winner, refitted on all rows: the one to keep.
    """

    choices: list[Any]
    fold_scores: pd.Series
    predictions: pd.DataFrame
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
        As in `compare`. Weights, groups, time and a forward gap apply in both loops.
    inner_cv : int or splitter, default 5
        The splits that choose a model within each outer training set.

    Returns
    -------
    NestedEstimate
        With ``estimate``, ``lower``, ``upper``, ``choices``, ``predictions`` and ``model``.

    Notes
    -----
    The interval is `compare`'s, and errs in the same ways. It targets the expected error of the
    whole procedure on as many rows as an outer split trains on, not that of the model which
    happened to win here.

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
    splits = make_splits(cv, problem, seed)
    check_test_sets(problem, splits)
    problem = splits.bind(problem)

    # The outer loop: choose within each training set, and predict the rows outside it.
    larger, rechecked = with_rechecks(splits)
    tasks = (
        (models, problem, inner_cv, split, splits.train(split), larger.rows[larger.entries(split)])
        for split in range(len(splits))
    )
    outcomes = run_tasks(_choose_and_predict, tasks, len(splits), n_jobs, "Outer splits")
    choices = [choice for choice, _ in outcomes]
    predicted, tests = np.concatenate([part for _, part in outcomes]), larger.held_out
    chosen = HeldOut("chosen", problem, splits, predicted[tests], rechecked, predicted[~tests])

    # The model to keep: the same way of choosing, on all rows.
    best = _choose(models, problem, inner_cv, n_jobs, "Choosing on all rows")
    with naming_failures(best, "all rows"):
        model = fit(models[best], problem, np.arange(problem.n))
    error = error_limits(chosen, level)
    return NestedEstimate(
        estimate=error.estimate,
        lower=error.lower,
        upper=error.upper,
        choices=choices,
        fold_scores=pd.Series(problem.loss.report(chosen.per_split())).rename_axis("split"),
        predictions=prediction_table({"chosen": chosen}),
        best=best,
        model=model,
    )


def _choose(
    models: Models, problem: Problem, cv: Any, n_jobs: int | None, stage: str | None
) -> Any:
    splits = make_splits(cv, problem, problem.seed)
    return best_first(cross_validate(models, problem, splits, n_jobs, stage, recheck=False))[0]


def _choose_and_predict(
    models: Models, problem: Problem, cv: Any, split: int, train: Indices, rows: Indices
) -> tuple[Any, Array]:
    try:
        name = _choose(models, problem.subset(train), cv, n_jobs=1, stage=None)
    except ValueError as error:
        raise ValueError(f"In the inner loop of outer split {split}: {error}") from error
    outer = Splits.of(problem.n, [train], [rows], label="outer split {}", first=split)
    predicted, _ = predict_splits({name: models[name]}, problem, outer, n_jobs=1, stage=None)
    return name, predicted[name]
