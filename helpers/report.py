"""What `assess` returns, and how it shows itself: as text, in a notebook, and as a page."""

import platform
from dataclasses import dataclass, field
from functools import partial
from html import escape
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers._arrays import Estimator
from helpers._screening import Task
from helpers.cross_validation import Comparison
from helpers.diagnostics import calibration
from helpers.held_out import HeldOut
from helpers.losses import Loss
from helpers.plots import as_image, as_text, colours, plot_intervals
from helpers.results import Interval
from helpers.splits import Splits

PACKAGES = ("model-assessment-helpers", "scikit-learn", "pandas", "numpy")
SHOWN_INPUTS = 8
SHUFFLED_CELLS = 2_000_000  # bounds the work of finding which inputs matter
KINDS = {
    "classification": "a class",
    "regression": "an amount, taken as it stands",
    "count": "a total, of events or of an amount",
    "rate": "never negative, and is taken as it stands",
}
BOX = "border:1px solid #888;border-left:6px solid #009E73;border-radius:4px;padding:.5em 1em"
PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body {{font: 16px/1.5 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em;
      color: #222; background: #fff; overflow-wrap: break-word}}
h1 {{font-size: 1.6em; line-height: 1.2}}
h2 {{font-size: 1.15em; margin: 1.6em 0 .3em; border-bottom: 2px solid #009E73}}
table {{border-collapse: collapse; font-variant-numeric: tabular-nums}}
th, td {{padding: .2em .7em; border-bottom: 1px solid #ddd; text-align: right}}
tr > :first-child {{text-align: left}}
</style></head><body><main><h1>{title}</h1>
{body}
</main></body></html>
"""


@dataclass(frozen=True, repr=False, eq=False)
class Assessment(Interval):
    """The model to keep for a table, how good it is, and what could make that untrue.

    Attributes
    ----------
    estimate, lower, upper : float
        The error of choosing among the candidates and refitting, by nested cross-validation.
    model : estimator
        The model kept, fitted on all rows. It predicts from a raw table like the original.
    best : name
        The model kept: the simplest that draws with the leader, ``comparison.best``.
    kind, loss, verdict : str
    decisions : dict
        What was decided about the problem, loss, rows, inputs and splits, in words.
    warnings : tuple of str
    comparison : Comparison
        The candidates on the outer splits.
    calibration : pandas.DataFrame
        The kept model's held-out predictions against what happened: means by band of the
        prediction or, where the loss judges labels, the share of each class.
    totals : pandas.DataFrame
        The same in total: of the target, or of each class.
    importance : pandas.Series
        How far the kept model's prediction moves, on average, when each input is shuffled.

    Examples
    --------
    >>> report = hp.assess(hp.load("auto").head(40)[["weight", "mpg"]], "mpg")
    >>> report.best, list(report.importance.index)
    ('linear', ['weight'])
    """

    model: Estimator
    best: Any
    kind: str
    loss: str
    decisions: dict[str, str]
    warnings: tuple[str, ...]
    comparison: Comparison
    calibration: pd.DataFrame
    totals: pd.DataFrame
    importance: pd.Series
    _bands: pd.DataFrame = field(repr=False)
    _draws: list[Any] = field(repr=False)
    _loss: str = field(repr=False)
    _target: Any = field(repr=False)
    _first: list[str] = field(repr=False)
    _seed: int = field(repr=False)

    @property
    def verdict(self) -> str:
        """The result in plain words."""
        estimate, lower, upper = map(self._number, (self.estimate, self.lower, self.upper))
        own = self._number(self.comparison.table.estimate[self.best])
        said = [
            *self._first,
            f"The model kept is {self.best!r}. On new rows like these, expect its {self._loss} "
            f"to be about {estimate} ({100 * self.comparison.level:g}% interval {lower} to "
            f"{upper}).",
        ]
        if own != estimate:
            said.append(f"Its own score, {own}, does not allow for its having been chosen.")
        if self.best != self.comparison.best:
            said.append(
                f"{self.comparison.best!r} scored a little better, but that may be luck, and a "
                "draw goes to the simpler model."
            )
        if "baseline" in self.comparison.contenders:
            said.append("No candidate clearly beats the baseline, which ignores the inputs.")
        else:
            said.append("The baseline, which ignores the inputs, is clearly worse.")
        return " ".join([*said, *(["Read the warnings too."] if self.warnings else [])])

    def plot(self) -> Figure:
        """Draw each candidate's gap from the leader, and the kept model's calibration."""
        figure = Figure(figsize=(7, 3.2), layout="constrained")
        left, right = figure.subplots(1, 2)
        gaps = self.comparison.table[["gap", "gap_lower", "gap_upper"]]
        plot_intervals(gaps, label="behind the leader by", filled=[self.best], reference=0, ax=left)
        points = self.calibration
        right.axline((points.actual.mean(),) * 2, slope=1, color=colours.truth, ls="--", lw=1)
        right.plot(points.predicted, points.actual, "o", color=colours.model)
        if points.index.name == "class":
            for label, x, y in points.itertuples():
                right.annotate(as_text(label), (x, y), (4, 4), textcoords="offset points")
        right.set(xlabel="predicted, on held-out rows", ylabel="actual")
        for ax in (left, right):
            ax.locator_params(axis="x", nbins=4)
        return figure

    def save(self, path: str | PathLike[str]) -> None:
        """Write the report as one web page, which needs no other file and no network."""
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"The report is a web page, so {str(path)!r} must end in .html.")
        versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
        made = f"Python {platform.python_version()}, {versions}. The seed was {self._seed}."
        sections = self._sections() | {"Versions and seed": _paragraph(made)}
        body = "\n".join(f"<h2>{heading}</h2>{content}" for heading, content in sections.items())
        title = escape(f"How well can {self._target!r} be predicted, and by which model?")
        Path(path).write_text(PAGE.format(title=title, body=body), "utf-8")

    def _standing(self, name: Any) -> str:
        if name == self.best:
            return "kept"
        if name in self._draws:
            return "leads, in a draw" if name == self.comparison.best else "a draw"
        return "perhaps worse" if name in self.comparison.contenders else "clearly worse"

    def _number(self, value: float) -> str:
        """Write no more digits than the intervals can tell apart."""
        if np.isinf(value):
            return "no limit"
        gaps = self.comparison.table.gap_upper - self.comparison.table.gap_lower
        size = abs(self.estimate)
        widths = [self.upper - self.lower, max(gaps[gaps > 0].min(), size / 1000), size / 2]
        least = min((width for width in widths if 0 < width < np.inf), default=1)
        return _two_digits_of(least, value)

    def _shown(self) -> pd.DataFrame:
        table = self.comparison.table.map(self._number)
        shown = {
            self._loss: table.estimate,
            "behind by": table.gap,
            "interval of that gap": table.gap_lower + " to " + table.gap_upper,
            "result": [self._standing(name) for name in table.index],
        }
        return pd.DataFrame(shown).rename_axis(index=None, columns="candidate")

    def __repr__(self) -> str:
        notes = [f"Warning: {warning}" for warning in self.warnings]
        notes += [f"{topic}: {words}" for topic, words in self.decisions.items()]
        lines = "\n".join(fill(note, 88, subsequent_indent="  ") for note in notes)
        tables = (self._shown().to_string(), _rounded(self.totals).to_string())
        return "\n\n".join([fill(self.verdict, 88), lines, *tables])

    def _repr_html_(self) -> str:
        sections = "".join(
            f'<p style="margin:1em 0 .3em"><strong>{heading}</strong></p>{content}'
            for heading, content in self._sections().items()
        )
        # The classes keep MathJax from typesetting a reader's dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{BOX}">{sections}</div>'

    def _sections(self) -> dict[str, str]:
        used = self.importance[self.importance > 0].head(SHOWN_INPUTS)
        return {
            "Verdict": _paragraph(self.verdict),
            "Warnings": _items(self.warnings or ["None. No check can find every leak, though."]),
            "The candidates": _paragraph(
                "A linear model adds up the effects of the inputs. Boosting and forests combine "
                "many decision trees. Each was scored on rows that it had not learnt from, by its "
                f"{self.decisions['Loss']} A draw is a small gap that may be luck. Every interval "
                "is for the average over many rows, and not for any one row."
            )
            + _table(self._shown()),
            "Actual against predicted": _paragraph(
                f"{self.totals.columns.name.capitalize()}, over the rows that were held out:"
            )
            + _table(self.totals.rename_axis(columns="total of"))
            + _paragraph(self._bands.attrs["caption"])
            + _table(self._bands)
            + self._picture(),
            "The inputs that matter": _paragraph(
                "How far the prediction moves, on average, when one input is shuffled among the "
                "rows. It shows what the model leans on, and not what causes what."
            )
            + _table(used.to_frame().rename_axis(columns="input"))
            if len(used)
            else _paragraph("The model kept uses none."),
            "What was done": _items([f"{key}: {words}" for key, words in self.decisions.items()]),
        }

    def _picture(self) -> str:
        return as_image(
            self.plot(),
            "Two plots of the tables above: the gaps between the candidates, and actual "
            "against predicted.",
        ) + _paragraph(
            "Left: each candidate's gap and its interval, with the model kept filled in. Right: "
            "points near the diagonal mean that its predictions can be taken at face value."
        )


def _paragraph(words: str) -> str:
    return f"<p>{escape(words, quote=False)}</p>"


def _items(lines: Any) -> str:
    return f"<ul>{''.join(f'<li>{escape(line, quote=False)}</li>' for line in lines)}</ul>"


def _two_digits_of(size: float, value: float) -> str:
    """Write a value with the decimals that would show two digits of `size`."""
    digits = int(max(1 - np.floor(np.log10(size or 1)), 0))
    return f"{round(value, digits) + 0.0:,.{digits}f}"


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    """Give all the numbers of a table the decimals that show three digits of the largest."""
    if table.select_dtypes("number").empty:
        return table
    return table.map(partial(_two_digits_of, np.abs(table.to_numpy()).max() / 10))


def _table(table: pd.DataFrame) -> str:
    html = _rounded(table).to_html(border=0)
    return f'<div style="overflow-x:auto" tabindex="0">{html}</div>'


def describe(task: Task, rows: int, loss: Loss, splits: Splits, own: bool) -> dict[str, str]:
    """Put the decisions into words."""
    roles: dict[str, list[str]] = {}
    for one in task.inputs:
        roles.setdefault(one.role, []).append(str(one.name))
    if splits.forward:
        time = "the order of the rows" if task.time is None else repr(task.time.name)
        how = f"forward in {time}, each trained only on earlier rows"
        how += "" if task.groups is None else f", which may share {task.groups.name}"
    elif task.groups is not None:
        how = f"which keep together the rows that share {task.groups.name}"
    else:
        how = "as you gave them" if own else "drawn at random, as if rows were independent"
    weighted = "" if task.weights is None else f", weighted by {task.weights.name!r}"
    return {
        "Problem": f"{task.kind}, so the target is {KINDS[task.kind]}.",
        "Loss": f"{loss.label}, where {'higher' if loss.higher_is_better else 'lower'} is better.",
        "Rows": f"{len(task.y):,} of {rows:,}{weighted}.",
        "Inputs": "; ".join(f"as a {role}: {', '.join(names)}" for role, names in roles.items())
        + ".",
        "Splits": f"{len(splits)} into training and test rows, {how}.",
    }


def actual_and_predicted(
    kept: HeldOut, task: Task, model: Estimator, positive: Any
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return the calibration, the totals, and the bands as they are shown."""
    loss = kept.problem.loss
    rows, first = np.unique(kept.splits.rows, return_index=True)  # a row tested twice counts once
    y, weights = kept.problem.y[rows], kept.problem.weights_of(rows)
    predicted = kept.predicted[first]
    what = "the total" if task.weights is None or task.kind == "count" else "the weighted total"
    if loss.quantile is not None:
        what += " (which need not agree, as this loss aims at a quantile)"
    if loss.on == "score" and hasattr(model, "decision_function"):  # a score only ranks
        predicted = predicted.argmax(axis=1)

    if loss.classes is None:
        sums, mean = np.c_[y @ weights, predicted @ weights], f"the mean of {task.y.name!r}"
    else:
        each = np.eye(loss.class_count)
        chances = predicted if predicted.ndim == 2 else each[predicted]
        sums, what = np.c_[weights @ each[y], weights @ chances], f"{what} of each class"
    names = [task.target] if loss.classes is None else loss.classes.tolist()
    totals = pd.DataFrame(sums, names, pd.Index(["actual", "predicted"], name=what))

    if loss.classes is not None and predicted.ndim == 1:
        confusion = pd.DataFrame(chances.T @ (each[y] * weights[:, None]), names, names)
        bands = confusion.add_prefix("was ").rename_axis(columns="predicted")
        bands.attrs["caption"] = "What the rows really were, by the class that was predicted:"
        shares = pd.DataFrame(sums / weights.sum(), names, ["actual", "predicted"])
        return shares[["predicted", "actual"]].rename_axis("class"), totals, bands
    if loss.classes is not None:
        place, mean = predicted.argmax(axis=1), "the share of the class thought likeliest"
        if positive is not None or len(names) == 2:
            place = 1 if positive is None else names.index(positive)
            mean = f"the share of {names[place]!r}"
        y, predicted = y == place, predicted[np.arange(len(y)), place]
    if kept.name == "baseline":  # it differs between folds only by chance, so it has one band
        predicted = np.full(len(y), np.average(predicted, weights=weights))
    table = calibration(y, predicted, weights=weights).table[["predicted", "actual"]]
    bands = table[["actual", "predicted"]].rename_axis(index=None, columns="band")
    bands.attrs["caption"] = f"In bands from the lowest predictions to the highest, {mean}:"
    return table, totals, bands


def reliance(model: Estimator, task: Task, seed: int) -> pd.Series:
    """Return the mean move in the prediction when each input is shuffled, largest first.

    It looks at no target, so it can use the rows that the model has trained on.
    """
    rng, columns = np.random.default_rng(seed), task.X.shape[1]
    size = min(int(np.clip(SHUFFLED_CELLS // columns**2, 10, 500)), len(task.X))
    sample = task.X.iloc[rng.choice(len(task.X), size, replace=False)]
    # One block of rows as they are, and then one for each input, which comes from the next row.
    block, row = np.divmod(np.arange((columns + 1) * size), size)
    stacked = pd.DataFrame(
        {
            name: sample[name].array.take((row + (block == place)) % size)
            for place, name in enumerate(sample, start=1)
        }
    )
    if hasattr(model, "predict_proba"):
        chances = model.predict_proba(stacked).reshape(columns + 1, size, -1)
        moves, name = np.abs(chances[1:] - chances[0]).sum(axis=2) / 2, "the chance moves by"
    else:
        values = np.reshape(model.predict(stacked), (columns + 1, size))
        classes = task.kind == "classification"
        moves = values[1:] != values[0] if classes else np.abs(values[1:] - values[0])
        name = "share of calls that change" if classes else "the prediction moves by"
    importance = pd.Series(moves.mean(axis=1), task.X.columns, name=name)
    return importance.sort_values(ascending=False, kind="stable")
