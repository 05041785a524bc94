"""What `assess` returns. Its sections are written once, and shown as text or as HTML."""

import platform
from dataclasses import dataclass
from functools import partial
from html import escape
from importlib.metadata import version
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers._arrays import Estimator
from helpers._screening import Task
from helpers.cross_validation import Comparison, summarise
from helpers.diagnostics import calibration
from helpers.held_out import HeldOut
from helpers.plots import as_image, as_text, colours, plot_intervals
from helpers.results import Interval

PACKAGES = ("model-assessment-helpers", "scikit-learn", "pandas", "numpy")
SHUFFLED_CELLS = 2_000_000  # bounds the work of finding which inputs matter
ALT = "Two plots of the tables above: the candidates' gaps, and actual against predicted."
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
    verdict: str
    decisions: dict[str, str]
    warnings: tuple[str, ...]
    comparison: Comparison
    calibration: pd.DataFrame
    totals: pd.DataFrame
    importance: pd.Series
    _question: str
    _sections: dict[str, list[str | pd.DataFrame]]

    def plot(self) -> Figure:
        """Draw each candidate's gap from the leader, and the kept model's calibration."""
        figure = Figure(figsize=(7, 3.2), layout="constrained")
        left, right = figure.subplots(1, 2)
        gaps, points = self.comparison.table[["gap", "gap_lower", "gap_upper"]], self.calibration
        plot_intervals(gaps, label="behind the leader by", filled=[self.best], reference=0, ax=left)
        right.axline((points.actual.mean(),) * 2, slope=1, color=colours.truth, ls="--", lw=1)
        right.plot(points.predicted, points.actual, "o", color=colours.model)
        for label, x, y in points.itertuples() if points.index.name == "class" else []:
            right.annotate(as_text(label), (x, y), (4, 4), textcoords="offset points")
        right.set(xlabel="predicted, on held-out rows", ylabel="actual")
        for ax in (left, right):
            ax.locator_params(axis="x", nbins=4)
        return figure

    def save(self, path: str | Path) -> None:
        """Write the report as one web page, which needs no other file and no network."""
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"The report is a web page, so {str(path)!r} must end in .html.")
        versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
        made = f"<h2>Versions</h2><p>Python {platform.python_version()}, {versions}.</p>"
        body = self._html("<h2>{}</h2>") + made
        Path(path).write_text(PAGE.format(title=escape(self._question), body=body), "utf-8")

    def __repr__(self) -> str:
        blocks = [b for title, part in self._sections.items() for b in (title.upper(), *part)]
        return "\n\n".join(fill(b, 88) if isinstance(b, str) else b.to_string() for b in blocks)

    def _repr_html_(self) -> str:
        body = self._html('<p style="margin:1em 0 .3em"><strong>{}</strong></p>')
        # The classes keep MathJax from typesetting a reader's dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{BOX}">{body}</div>'

    def _html(self, heading: str) -> str:
        html = {title: "".join(map(_as_html, blocks)) for title, blocks in self._sections.items()}
        html["Actual against predicted"] += as_image(self.plot(), ALT) + (
            "<p>Left: each candidate's gap and its interval, with the model kept filled in. Right: "
            "points near the diagonal mean that its predictions can be taken at face value.</p>"
        )
        return "\n".join(heading.format(title) + content for title, content in html.items())


def _as_html(block: str | pd.DataFrame) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block, quote=False)}</p>"
    return f'<div style="overflow-x:auto;margin:1em 0" tabindex="0">{block.to_html(border=0)}</div>'


def write_up(
    task: Task, held_out: dict, draws: list, error: Interval, model: Estimator, level: float
) -> Assessment:
    """Put the results into words and tables. The first of the `draws` is the model kept."""
    comparison, best = summarise(held_out, level), draws[0]
    label, scores = held_out[best].problem.loss.label, comparison.table
    # No more digits than the intervals can tell apart.
    gaps, size = scores.gap_upper - scores.gap_lower, abs(error.estimate)
    widths = [error.upper - error.lower, max(gaps[gaps > 0].min(), size / 1000), size / 2]
    number = partial(_two_digits_of, min((w for w in widths if 0 < w < np.inf), default=1))
    estimate, lower, upper = map(number, (error.estimate, error.lower, error.upper))
    shown = scores.map(number)

    said = [
        *task.opening,
        f"The model kept is {best!r}. On new rows like these, expect its {label} to be about "
        f"{estimate} ({100 * level:g}% interval {lower} to {upper}).",
    ]
    if (own := shown.estimate[best]) != estimate:
        said.append(f"Its own score, {own}, does not allow for its having been chosen.")
    if best != comparison.best:
        said.append(
            f"{comparison.best!r} scored a little better, but that may be luck, and a draw goes "
            "to the simpler model."
        )
    if "baseline" in comparison.contenders:
        said.append("No candidate clearly beats the baseline, which ignores the inputs.")
    else:
        said.append("The baseline, which ignores the inputs, is clearly worse.")
    if comparison.loss == "rmse" and error.estimate < 0.01 * scores.estimate["baseline"]:
        task.warnings.insert(0, "The fit is almost exact. Is the target worked out from inputs?")
    verdict = " ".join([*said, *(["Read the warnings too."] if task.warnings else [])])

    result = dict.fromkeys(comparison.contenders, "perhaps worse") | dict.fromkeys(draws, "a draw")
    candidates = {
        label: shown.estimate,
        "behind by": shown.gap,
        "interval of that gap": shown.gap_lower + " to " + shown.gap_upper,
        "result": [(result | {best: "kept"}).get(name, "clearly worse") for name in shown.index],
    }
    totals, points, calibration_section = _actual_and_predicted(task, held_out[best], model)
    decisions, importance = _decisions(task, held_out[best]), _importance(task, model)
    used = importance[importance > 0].head(8).to_frame()
    sections = {
        "Verdict": [verdict],
        "Warnings": task.warnings or ["There are no warnings, but no check finds every leak."],
        "The candidates": [
            "A linear model adds up the effects of the inputs. Boosting and forests combine many "
            "decision trees. Each was scored on rows that it had not learnt from, by its "
            f"{decisions['Loss']} A draw is a small gap that may be luck. Every interval is for "
            "the average over many rows, and not for any one row.",
            pd.DataFrame(candidates).rename_axis(index=None, columns="candidate"),
        ],
        "Actual against predicted": calibration_section,
        "The inputs that matter": [
            "How far the prediction moves, on average, when one input is shuffled among the rows. "
            "It shows what the model leans on, and not what causes what.",
            _rounded(used, "input") if len(used) else "The model kept uses none.",
        ],
        "What was done": [f"{topic}: {words}" for topic, words in decisions.items()],
    }
    return Assessment(
        **vars(error),
        model=model,
        best=best,
        kind=task.kind,
        loss=comparison.loss,
        verdict=verdict,
        decisions=decisions,
        warnings=tuple(task.warnings),
        comparison=comparison,
        calibration=points,
        totals=totals,
        importance=importance,
        _question=f"How well can {task.target!r} be predicted, and by which model?",
        _sections=sections,
    )


def _two_digits_of(size: float, value: float) -> str:
    """Write a value with the decimals that would show two digits of `size`."""
    digits = int(max(1 - np.floor(np.log10(size or 1)), 0))
    return "no limit" if np.isinf(value) else f"{round(value, digits) + 0.0:,.{digits}f}"


def _rounded(table: pd.DataFrame, corner: str) -> pd.DataFrame:
    """Give all the numbers of a table the decimals that show three digits of the largest."""
    number = partial(_two_digits_of, np.abs(table.to_numpy()).max() / 10)
    return table.map(number).rename_axis(index=None, columns=corner)


def _decisions(task: Task, kept: HeldOut) -> dict[str, str]:
    loss, splits = kept.problem.loss, kept.splits
    how = "drawn at random, as if rows were independent" if task.our_splits else "as you gave them"
    if splits.forward:
        time = "the order of the rows" if task.time is None else repr(task.time)
        how = f"forward in {time}, each trained only on earlier rows"
        how += "" if task.groups is None else f", which may share {task.groups!r}"
    elif task.together is not None:
        how = f"which keep together the rows that share {task.together.name}"
    weighted = "" if task.weights is None else f", weighted by {task.weights!r}"
    return {
        "Problem": f"{task.kind}, with {task.target!r} as the target.",
        "Loss": f"{loss.label}, where {'higher' if loss.higher_is_better else 'lower'} is better.",
        "Rows": f"{len(task.rows):,} of {task.rows_given:,}{weighted}.",
        "Inputs": ", ".join(f"{one.name} ({one.role})" for one in task.inputs) + ".",
        "Splits": f"{len(splits)} into training and test rows, {how}. The seed was {task.seed}.",
    }


def _actual_and_predicted(task: Task, kept: HeldOut, model: Estimator) -> tuple:
    """Return the totals, the points of the calibration plot, and the section that shows both."""
    loss, names, mean = kept.problem.loss, [task.target], "the mean"
    rows, first = np.unique(kept.splits.rows, return_index=True)  # a row tested twice counts once
    y, predicted = kept.problem.y[rows], kept.predicted[first]
    weights = kept.problem.weights_of(rows)
    if loss.on == "score" and hasattr(model, "decision_function"):  # a score only ranks
        predicted = predicted.argmax(axis=1)
    are_calls = loss.classes is not None and predicted.ndim == 1
    if loss.classes is not None:  # one column a class
        each, names = np.eye(loss.class_count), loss.classes.tolist()
        y, predicted = each[y], each[predicted] if are_calls else predicted
    totals = pd.DataFrame({"actual": weights @ y, "predicted": weights @ predicted}, names)
    weighted = "" if task.weights is None or task.kind == "count" else "weighted "
    caveat = "" if loss.quantile is None else " (which need not agree, as the aim is a quantile)"
    shown = [f"The {weighted}totals over the held-out rows{caveat}:", _rounded(totals, "total of")]

    if are_calls:
        confusion = pd.DataFrame(predicted.T @ (y * weights[:, None]), names, names)
        shares = (totals[["predicted", "actual"]] / weights.sum()).rename_axis("class")
        shown.append("What the rows really were, by the class that was predicted:")
        return totals, shares, [*shown, _rounded(confusion.add_prefix("was "), "predicted")]
    if loss.classes is not None:
        place, mean = predicted.argmax(axis=1), "the share of the class thought likeliest"
        if task.positive is not None or len(names) == 2:
            place = 1 if task.positive is None else names.index(task.positive)
            mean = f"the share of {names[place]!r}"
        y, predicted = (values[np.arange(len(rows)), place] for values in (y, predicted))
    if kept.name == "baseline":  # it differs between folds only by chance, so it has one band
        predicted = np.full(len(y), np.average(predicted, weights=weights))
    bands = calibration(y, predicted, weights=weights).table[["predicted", "actual"]]
    if task.kind == "count" and task.weights is not None:
        mean = f"the rate per unit of {task.weights!r}"
    shown.append(f"In bands from the lowest predictions to the highest, {mean}:")
    return totals, bands, [*shown, _rounded(bands[["actual", "predicted"]], "band")]


def _importance(task: Task, model: Estimator) -> pd.Series:
    """Return the mean move in the prediction when each input is shuffled, largest first.

    It looks at no target, so it can use the rows that the model has trained on.
    """
    names = [one.name for one in task.inputs]
    size = min(int(np.clip(SHUFFLED_CELLS // len(names) ** 2, 10, 500)), len(task.rows))
    sample = task.rows.iloc[np.random.default_rng(task.seed).choice(len(task.rows), size, False)]
    # One block of rows as they are, and then one for each input, which comes from the next row.
    block, row = np.divmod(np.arange((len(names) + 1) * size), size)
    columns = {n: sample[n].array.take((row + (block == k)) % size) for k, n in enumerate(names, 1)}
    predict = getattr(model, "predict_proba", model.predict)
    values = np.reshape(predict(pd.DataFrame(columns)), (len(names) + 1, size, -1))
    if task.kind == "classification" and not hasattr(model, "predict_proba"):
        moves, name = values[1:] != values[0], "share of calls that change"
    else:
        moves, name = np.abs(values[1:] - values[0]), "the prediction moves by"
    importance = pd.Series(moves.max(axis=2).mean(axis=1), names, name=name)
    return importance.sort_values(ascending=False, kind="stable")
