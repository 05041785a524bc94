"""From a table to a report: screen it, cross-validate a few candidates, and choose one."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from joblib.parallel import get_active_backend
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from helpers._arguments import as_list, check_count, check_share
from helpers._arrays import Estimator, Models
from helpers._candidates import candidates
from helpers._estimators import parts
from helpers._fitting import fit, naming_failures
from helpers._inputs import encode, pick
from helpers._parallel import progress
from helpers._problem import Problem, named, set_up
from helpers._screening import FEWEST_GROUPS, Task, screen
from helpers.held_out import HeldOut, best_first, cross_validate, join_choices, without_each_fold
from helpers.intervals import error_limits, gap_limits
from helpers.measures import as_loss
from helpers.report import Assessment, write_up
from helpers.splits import ForwardSplit, Splits, make_splits

LOSS_OF = {"classification": "log", "regression": "rmse", "count": "poisson", "rate": "poisson"}
FOLDS, INNER_FOLDS = 5, 3
LARGEST_DRAW = 0.05  # of the leader's score: a larger gap is no draw, however few the rows
ALL_CORES_FROM_ROWS, BAR_FROM_CELLS = 20_000, 50_000


def assess(
    table: pd.DataFrame,
    target: Any,
    *,
    kind: str | None = None,
    loss: Any = None,
    weights: Any = None,
    groups: Any = None,
    time: Any = None,
    positive: Any = None,
    drop: Collection[Any] = (),
    keep: Collection[Any] = (),
    models: Any = None,
    cv: Any = None,
    level: float = 0.95,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Assessment:
    """Choose a model for a table, estimate its error honestly, and say what could fool that.

    A baseline, a linear model and one or two tree ensembles are cross-validated, with gaps, scales
    and categories prepared inside the folds. A draw goes to the simpler model. Where the table
    cannot settle what it means, one ValueError asks every question, before anything is fitted.

    Parameters
    ----------
    table : pandas.DataFrame
        Numbers, categories, dates and gaps: at least 20 rows, and at most 1,000 columns and
        10 million cells. It is not modified.
    target : column name
        Rows without one are left out, with a warning.
    kind : {"classification", "regression", "count", "rate"}, optional
        By default, judged from the target. A count is any total over its exposure, `weights`. It
        is divided by that, and the model predicts a rate. Any other target is taken as it stands.
    loss : optional
        As in `compare`. By default "log" for classes, "poisson" for counts and rates, or "rmse".
        A cost matrix or "f1" also sets the threshold at which the usual candidates call a class.
    weights, groups, time : column names, optional
        As in `compare`. Of the three, only `time` is also an input. Without `groups` or `time`,
        rows that share an identifier stay in one fold.
    drop, keep : lists of column names
        Columns that are not to be inputs, and ones that are, though they look like identifiers
        or give the target away.
    models : dict or estimator, optional
        Your own candidates. In a draw they rank after the linear model and before the trees. They
        get the input columns as they are, except that a bare scikit-learn estimator gets prepared
        numbers if the inputs hold labels, dates or gaps.
    cv : int, splitter or list of (train, test), optional
        The outer splits, as in `compare`. By default five, or fewer if groups or dates are few.
    positive, level, seed
        As in `compare`.
    n_jobs : int, optional
        Processes to use. By default one, or all cores from 20,000 rows.

    Returns
    -------
    Assessment
        With ``estimate``, ``lower``, ``upper``, ``model``, ``verdict``, ``warnings`` and ``save``.

    Notes
    -----
    The interval is `nested_cv`'s. It targets the expected error of the whole procedure at the
    folds' training size, and usually errs wide. The model kept is fitted to all the rows, so on a
    small table it tends to do better.

    Examples
    --------
    >>> cars = hp.load("auto").head(60)
    >>> report = hp.assess(cars, "mpg", drop=["name"])
    >>> report.kind, report.loss, report.model.predict(cars.head(2)).shape
    ('regression', 'rmse', (2,))
    """
    check_count("seed", seed, 0)
    check_share("level", level)
    if not isinstance(table, pd.DataFrame):
        raise ValueError("table must be a pandas data frame. For a file, use read_table.")
    if kind is not None and kind not in LOSS_OF:
        raise ValueError(f"kind must be one of {', '.join(LOSS_OF)}, not {kind!r}.")
    if n_jobs is None and len(table) >= ALL_CORES_FROM_ROWS and get_active_backend()[1] is None:
        n_jobs = -1
    drop, keep = as_list(drop), as_list(keep)
    task = Task(table, target, kind, weights, groups, time, positive, drop, keep, cv, seed)

    with progress("Assessing" if table.size >= BAR_FROM_CELLS else None, 3, delay=0) as bar:
        y = screen(task, loss)
        field, problem = _line_up(task, y, LOSS_OF[task.kind] if loss is None else loss, models)
        splits = make_splits(_usual_splits(problem) if cv is None else cv, problem, seed)
        held_out = cross_validate(field, problem, splits, n_jobs)
        bar.update()

        # The choice is cross-validated too: each split's own is made without its test rows.
        within = _within_training_sets(field, splits.bind(problem), splits, n_jobs)
        choices = [draws(one, level)[0] for one in within]
        error = error_limits(join_choices(held_out, choices), level)
        bar.update()

        drawn = draws(held_out, level)
        with naming_failures(drawn[0], "all rows"):
            fitted = fit(field[drawn[0]], problem, np.arange(problem.n))
        model = make_pipeline(_step(encode if models is None else pick, task), fitted)
        return write_up(task, held_out, drawn, error, model, level)


def draws(held_out: dict[Any, HeldOut], level: float) -> list[Any]:
    """Name the leader and the models that draw with it, simplest first.

    In a draw the gap is small, and its interval includes zero.
    """
    leader = held_out[best_first(held_out)[0]]
    largest = LARGEST_DRAW * abs(leader.problem.loss.report(leader.mean))
    gaps = {name: gap_limits(one, leader, (1 - level) / 2) for name, one in held_out.items()}
    return [name for name, gap in gaps.items() if gap.lower <= 0 and gap.estimate <= largest]


def _line_up(task: Task, y: pd.Series, loss: Any, own: Any) -> tuple[Models, Problem]:
    """Return the candidates, simplest first, and the problem that they are set."""
    classes = task.kind == "classification"
    record, _ = as_loss(loss, y, task.positive, classes, task.weights is not None)
    if classes != (record.classes is not None):
        raise ValueError(f"The loss {record.name!r} does not suit kind={task.kind!r}.")
    models = candidates(task, record)
    X = (encode if own is None else pick)(task.rows, task.inputs)  # neither learns from the rows
    if own is not None:
        models = _with_own(models, named(own), X, _step(encode, task))
    weights, time = (None if n is None else task.rows[n] for n in (task.weights, task.time))
    columns = {"weights": weights, "groups": task.together, "time": time}
    return set_up(models, X, y, loss, task.seed, positive=task.positive, **columns)


def _step(read: Any, task: Task) -> Estimator:
    return FunctionTransformer(read, kw_args={"inputs": task.inputs}).set_output(
        transform="default"
    )


def _with_own(ours: Models, theirs: Models, X: pd.DataFrame, encoder: Estimator) -> Models:
    """Put the reader's models after the linear one, and have every model take the raw table."""
    plain = all(dtype.kind in "biuf" for dtype in X.dtypes) and X.notna().all(axis=None)
    for name, model in theirs.items():
        if name in ours:
            raise ValueError(f"One of the usual candidates is called {name!r}: rename your model.")
        kinds = [type(part) for part, _ in parts(model)]
        bare = Pipeline not in kinds and all(k.__module__.startswith("sklearn.") for k in kinds)
        if bare and not plain:  # it could not read labels, dates or gaps
            theirs[name] = make_pipeline(encoder, ours["linear"][0], model)
    ours = {name: make_pipeline(encoder, model) for name, model in ours.items()}
    return {name: ours[name] for name in ("baseline", "linear")} | theirs | ours


def _usual_splits(problem: Problem) -> Any:
    if problem.time is not None:
        if (dates := int(problem.time.max()) + 1) < 3:
            raise ValueError(f"time needs 3 distinct values or more, but there are {dates}.")
        count = min(FOLDS, (dates - 1) // 2)
        return ForwardSplit(count, test_size=dates // (2 * count + 1))
    if (units := problem.most_splits) < FEWEST_GROUPS:
        raise ValueError(f"groups needs 4 distinct values or more, but there are {units}.")
    return min(FOLDS, units)


def _within_training_sets(
    models: Models, problem: Problem, splits: Splits, n_jobs: int | None
) -> list[dict[Any, HeldOut]]:
    """Cross-validate within each training set. Where the other folds can serve, most fits go."""
    is_a_partition = np.array_equal(np.sort(splits.rows), np.arange(problem.n))
    if is_a_partition and 3 <= len(splits) <= 10 and all(t is None for t in splits.trains):
        return without_each_fold(models, problem, splits, n_jobs, "Nesting")
    within = []
    for split in range(len(splits)):
        part = problem.subset(splits.train(split))
        if (count := min(INNER_FOLDS, part.most_splits)) < (2 if part.time is None else 1):
            raise ValueError(f"Split {split} trains on too few groups or dates to split again.")
        inner = make_splits(count if part.time is None else ForwardSplit(count), part, part.seed)
        within.append(cross_validate(models, part, inner, n_jobs, f"Nesting in split {split}"))
    return within
