"""The rules by which `assess` reads a table. ``docs/assess.md`` states each of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_hashable, is_numeric_dtype, is_object_dtype
from pandas.util import hash_pandas_object
from scipy import sparse
from sklearn.model_selection import PredefinedSplit

from helpers._arguments import as_numbers, as_weights, refuse_rows
from helpers._arrays import Floats
from helpers._inputs import Input, encode, role_of
from helpers.losses import LOSSES, positive_class

FEWEST_ROWS, FEWEST_EVENTS, FEWEST_GROUPS = 20, 10, 4
MOST_COLUMNS, MOST_CELLS, MOST_CLASSES = 1_000, 10_000_000, 50
HANDFUL, MANY = 10, 20
IF_A_GROUP = "If one names people or things, and you will meet new ones, pass it as in groups="
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid|rownames)$|[\W_]key$|^id[\W_]|^unnamed: 0$|^index$)|[a-z]I[dD]$"
    r"|(?i:^(patient|subject|participant|respondent|person|customer|client|user)(id)?$)"
    r"|(?i:^(patient|subject|customer|client|member|policy|account)[\W_]?(no|nr|num|number|ref|id)$)"
)


@dataclass
class Task:
    """The reader's table and arguments, and what the rules have made of them."""

    rows: pd.DataFrame
    target: Any
    kind: Any
    weights: Any
    groups: Any
    time: Any
    positive: Any
    drop: list[Any]
    keep: list[Any]
    cv: Any
    seed: int

    def __post_init__(self) -> None:
        self.rows_given, self.our_splits = len(self.rows), isinstance(self.cv, Integral | None)
        self.inputs: list[Input] = []
        self.together: pd.Series | None = None  # rows with one value here stay in one fold
        self.opening: list[str] = []  # what the verdict must say first
        self.warnings: list[str] = []
        self.questions: list[str] = []

    @property
    def named(self) -> list[Any]:
        """The columns that every row needs."""
        return [self.target, *(n for n in (self.weights, self.groups, self.time) if n is not None)]


def screen(task: Task, loss: Any) -> pd.Series:
    """Apply the rules in turn, and return the target as it is to be modelled."""
    check_columns(task)
    keep_usable_rows(task)
    task.kind = task.kind or choose_kind(task, loss)
    keep_together(task, repeating=choose_inputs(task))
    if task.questions:
        raise ValueError("\n- ".join(["The table cannot settle this:", *task.questions]))
    y = as_classes(task) if task.kind == "classification" else as_amounts(task)
    leave_out_giveaways(task, y)
    if not task.inputs:
        raise ValueError(" ".join(["No column is left to predict from.", *task.warnings]))
    for one in task.inputs:
        if task.weights is None and "exposure" in str(one.name).lower():
            task.warnings.append(f"If {one.name!r} is the exposure, pass weights={one.name!r}.")
        if task.time is None and one.role == "date":
            task.warnings.append(f"If the model is for later dates, pass time={one.name!r}.")
    return y


def check_columns(task: Task) -> None:
    table = task.rows
    if table.columns.has_duplicates:
        raise ValueError(f"Two columns are named {table.columns[table.columns.duplicated()][0]!r}.")
    if table.shape[1] > MOST_COLUMNS or table.size > MOST_CELLS:
        raise ValueError(f"The limit is {MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells.")
    for name in [*task.named, *task.drop, *task.keep]:
        if not is_hashable(name) or name not in table.columns:
            shown = repr(name) if is_hashable(name) else "a column's values"
            raise ValueError(f"Name one of the columns {list(table)}, not {shown}.")
    if task.target in [*task.named[1:], *task.drop, *task.keep]:
        raise ValueError(f"{task.target!r} is the target, so no other argument can name it.")
    if both := [name for name in task.keep if name in task.drop]:
        raise ValueError(f"{both[0]!r} is in both drop and keep. Take it out of one.")
    for name in table.columns[table.dtypes.map(is_object_dtype)]:
        if not table[name].map(is_hashable).all():
            if name not in task.drop:
                raise ValueError(f"Column {name!r} holds lists or the like. Pass drop=[{name!r}].")
            task.rows = task.rows.drop(columns=[name])


def keep_usable_rows(task: Task) -> None:
    """Keep the rows that have a target, weight, group and time."""
    for name in task.named:
        lacking, what = task.rows[name].isna(), "missing"
        if name == task.weights:
            lacking, what = lacking | task.rows[name].isin([0]), "missing or zero"
        if lacking.any():
            task.warnings.append(
                f"{name!r} is {what} in {lacking.sum():,} of {len(lacking):,} rows, which were "
                "left out. If they differ from the rest, the estimate does not speak for them."
            )
        task.rows = task.rows[~lacking].reset_index(drop=True)
    y, left_out = task.rows[task.target], " ".join(task.warnings)
    if left_out and isinstance(task.cv, Iterable | PredefinedSplit):
        raise ValueError(f"cv gives positions, so remove the unusable rows first. {left_out}")
    if len(y) < FEWEST_ROWS:
        raise ValueError(f"{FEWEST_ROWS} usable rows are needed, not {len(y)}. {left_out}")
    if y.nunique() < 2 or y.dtype.kind in "mM":
        raise ValueError(f"The target {y.name!r} must hold numbers or labels, and must vary.")


def choose_kind(task: Task, loss: Any) -> str:
    """Return the kind of problem, or note the question that would settle it."""
    y, weighted = task.rows[task.target].infer_objects(), task.weights is not None
    on = getattr(LOSSES.get(loss) if isinstance(loss, str) else loss, "on", None)
    for_classes = on in ("label", "probability") or (on == "score" and isinstance(loss, str))
    if for_classes or task.positive is not None or isinstance(loss, pd.DataFrame):
        return "classification"
    if on != "value" and (y.dtype.kind == "b" or not is_numeric_dtype(y)):
        ask_about_odd_cells(task, y, "kind='classification'")
        return "classification"
    values = as_numbers(f"The target {y.name!r}", y)
    whole, distinct = not (values % 1).any(), y.nunique()
    if on != "value" and distinct == 2 and not weighted:
        return "classification"
    if weighted and whole and values.min() == 0 and (values.max() > 1 or on == "value"):
        return "count"
    if weighted or (on != "value" and whole and distinct <= HANDFUL):
        total = f"totals, to be divided by the exposure {task.weights!r}" if weighted else "counts"
        task.questions.append(
            f"What do the {distinct:,} values of {y.name!r} mean? Pass kind='classification' if "
            f"they stand for classes, kind='count' if they are {total}, or kind='rate' or "
            "kind='regression' if they are rates or amounts, to be taken as they stand."
        )
    if values.min() == 0 and np.mean(values == 0) >= 0.05:
        return "count" if whole else "rate"
    return "regression"


def ask_about_odd_cells(task: Task, column: pd.Series, remedy: str) -> None:
    """Ask about numbers that a stray word has turned into labels."""
    cells = column.dropna()
    odd = cells[pd.to_numeric(cells.astype(str), errors="coerce").isna()]
    if 0 < len(odd) < 0.1 * len(cells) and column.dtype != "category":
        task.questions.append(
            f"Column {column.name!r} holds numbers, but {odd.iloc[0]!r} is not one. Mend it, as "
            f"read_table helps to do, or pass {remedy} if these are labels."
        )


def as_classes(task: Task) -> pd.Series:
    y = task.rows[task.target].astype(object).infer_objects()
    sizes = y.value_counts()
    if len(sizes) > MOST_CLASSES or sizes.iloc[1] < 5:
        raise ValueError(
            f"The target {y.name!r} has {len(sizes)} classes, such as {sizes.index[-1]}. There "
            f"can be at most {MOST_CLASSES}, and two must have 5 rows or more. Merge rare "
            "classes or, if the target is an amount, convert it to numbers."
        )
    if rare := sizes.index[sizes < FEWEST_EVENTS].tolist():
        task.warnings.append(f"These classes have too few rows to learn or to judge: {rare}.")
    y = y if is_numeric_dtype(y) and (y % 1 == 0).all() else y.astype(str)
    if task.positive is not None:
        positive_class("The report", y.unique(), task.positive)
    return y


def as_amounts(task: Task) -> pd.Series:
    name, kind = task.target, task.kind
    y = as_numbers(f"The target {name!r}", task.rows[name])
    if kind != "regression":
        refuse_rows(y < 0, f"A {kind} cannot be negative, but {name!r} is")
        if np.count_nonzero(y) < FEWEST_EVENTS:
            raise ValueError(f"As a {kind}, {name!r} must be above zero in {FEWEST_EVENTS} rows.")
    if kind != "count" or task.weights is None:
        return pd.Series(y, name=name)
    task.opening.append(
        f"{name!r} was taken as a total over the exposure {task.weights!r}, so the model predicts "
        "a rate per unit of that."
    )
    return pd.Series(y / as_weights(task.rows[task.weights]), name=f"{name} per {task.weights}")


def choose_inputs(task: Task) -> list[Any]:
    """Note the columns that can be inputs, and return the names of the identifiers that repeat."""
    repeating = []
    for name, column in task.rows.items():
        kept, dropped = name in task.keep or name == task.time, name in task.drop
        if name in task.named and not kept:
            continue
        if column.isna().all() or column.nunique(dropna=False) < 2:
            fault = "is empty or never varies, and was left out."
        elif not kept and is_identifier(column):
            fault = f"looks like an identifier, and was left out. To use it, pass keep=[{name!r}]."
            repeating += [name] if column.dropna().duplicated().any() else []
        else:
            fault = ""
            task.inputs += [] if dropped else [Input(column)]
        if fault and not dropped:
            task.warnings.append(f"{name!r} {fault}")
        may_be_amount = not (kept or dropped or ID_NAME.search(str(name)))
        if may_be_amount and column.dtype.kind in "OU" and column.nunique() > MANY:
            ask_about_odd_cells(task, column, f"keep=[{name!r}]")
    return repeating


def is_identifier(column: pd.Series) -> bool:
    """Say whether a column names its rows, or their owners, and does not describe them."""
    role, distinct = role_of(column), column.nunique()
    by_name = bool(ID_NAME.search(str(column.name))) and distinct >= FEWEST_GROUPS
    if role != "number":
        return role == "category" and (by_name or distinct >= max(column.count() / 2, MANY))
    numbers = column.dropna().to_numpy(float)
    is_serial = distinct == len(column) and np.ptp(numbers) < 1.5 * len(column)
    return (by_name or is_serial) and bool((numbers == numbers.round()).all())


def keep_together(task: Task, repeating: list[Any]) -> None:
    """Settle which rows must share a fold: a group's, or else an identifier's, and copies."""
    rows, copies = task.rows, find_copies(task)
    if task.groups is not None:
        task.together = rows[task.groups].rename(repr(task.groups))
    if task.groups is not None or task.time is not None:
        return
    once = rows if copies is None else rows[~copies.duplicated()]
    sizes = {one.name: group_size(one, once) for one in task.inputs if one.name not in task.keep}
    names = repeating or [name for name, size in sizes.items() if 2 <= size < HANDFUL]
    if others := [name for name, size in sizes.items() if size >= 2 and name not in names]:
        task.warnings.append(f"Many values repeat in {others}. {IF_A_GROUP}{others[0]!r}.")
    if links := [rows[name] for name in names] + ([] if copies is None else [copies]):
        task.together = linked(links).rename(" or ".join(map(repr, names)) or "every value")
    if task.together is None or not names:
        return
    shares = task.together.value_counts(normalize=True)
    too_few = len(shares) < FEWEST_GROUPS or shares.max() > 0.5
    # What is learnt of a number carries over to new values. That of a label, such as a car's
    # model, does not, so only the reader can choose to give it up.
    if too_few or not task.our_splits or any(i.labels and i.name in names for i in task.inputs):
        task.questions.append(
            f"Which rows belong together? Values repeat in {names}. {IF_A_GROUP}{names[0]!r}. If "
            f"they are ordinary inputs, pass keep={[*task.keep, *names]}."
        )
    shared = task.together.name
    task.warnings.append(f"Rows that share {shared} were kept in one fold, to test on new values.")


def group_size(one: Input, rows: pd.DataFrame) -> float:
    """Return an input's mean rows a value if it may name people or things, and otherwise 0."""
    codes, values = pd.factorize(rows[one.name].dropna())
    if len(values) < MANY or one.role not in ("category", "number"):
        return 0
    in_small_blocks = (np.diff(codes) >= 0).all() and np.bincount(codes).max() < len(codes) / 10
    return len(codes) / len(values) if one.labels or in_small_blocks else 0


def find_copies(task: Task) -> pd.Series | None:
    """Give each distinct row a number of its own, if its repeats are copies.

    Separate cases that happen to share their inputs often differ in the target. Copies never do.
    """
    rows = task.rows
    whole = hash_pandas_object(rows, index=False)
    if not (repeats := whole.duplicated().sum()):
        return None
    found = f"An earlier row is repeated, in every column, by {repeats:,} of {len(rows):,} rows"
    inputs = hash_pandas_object(rows.drop(columns=[task.target]), index=False)
    same_row, same_inputs = (row.map(row.value_counts()) - 1 for row in (whole, inputs))
    differ = 1 - (same_row / same_inputs).mean()
    by_chance = 1 - (rows[task.target].value_counts(normalize=True) ** 2).sum()
    free = task.our_splits and task.groups is None and task.time is None
    if free and whole.nunique() >= MANY and (differ < by_chance / 10 or by_chance > 0.99):
        task.warnings.append(f"{found}. Copies were kept in one fold.")
        return whole
    task.warnings.append(f"{found}. They were taken as separate cases: if copies, remove them.")
    return None


def linked(columns: list[pd.Series]) -> pd.Series:
    """Number the sets of rows that are joined by sharing a value in any of these columns."""
    row = columns[0].index.to_series()
    firsts = np.concatenate([row.groupby(one).transform("first").fillna(row) for one in columns])
    ends = np.tile(row, len(columns)), firsts.astype(int)
    links = sparse.coo_array((np.ones(len(firsts)), ends), shape=(len(row), len(row)))
    return pd.Series(sparse.csgraph.connected_components(links, directed=False)[1])


def leave_out_giveaways(task: Task, y: pd.Series) -> None:
    """Leave out each input that alone all but settles the target's class, rank or zeros."""
    if task.kind == "classification":
        views = [(pd.factorize(y)[0], False)]
    else:
        views = [(target.rank().to_numpy(float), True) for target in (task.rows[task.target], y)]
        zero = (y == 0).to_numpy()
        views += [(zero, False)] if min(zero.sum(), (~zero).sum()) >= FEWEST_EVENTS else []
    units = np.arange(len(y)) if task.together is None else pd.factorize(task.together)[0]
    shuffled, found = np.random.default_rng(task.seed).permutation(len(y)), []
    for one in task.inputs:
        order = shuffled[encode(task.rows, [one])[shuffled, 0].argsort(kind="stable")]
        neighbours = np.array([order[:-1], order[1:]])[:, np.diff(units[order]) != 0]
        if one.name != task.time and any(nearly_agree(v[neighbours], ranks) for v, ranks in views):
            found.append(one.name)
    task.warnings[:0] = [
        f"{name!r} may give the target away, as it is so good a predictor alone. Use it, with "
        f"keep=[{name!r}], only if it is known before the target is."
        for name in found
    ]
    if leaks := [name for name in found if name not in task.keep]:
        task.inputs = [one for one in task.inputs if one.name not in leaks]
        names = ", ".join(map(repr, leaks))
        task.opening.insert(0, f"Left out, as it may give the target away: {names}.")


def nearly_agree(pairs: Floats, ranks: bool) -> bool:
    """Say whether two rows of ranks, or of classes, differ far less than they would by chance."""
    first, second = pairs
    if len(first) < FEWEST_EVENTS or pairs.min() == pairs.max():
        return False
    if ranks:
        return bool(np.mean((first - second) ** 2) < 0.05 * 2 * pairs.var())
    shares = np.unique(pairs, return_counts=True)[1] / pairs.size
    changes = np.sum(first != second) - (len(shares) - 1)  # even a perfect order has these
    return bool(changes < 0.1 * (1 - shares @ shares) * len(first))
