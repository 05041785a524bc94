"""The book's look, and the figures that it draws again and again."""

import base64
from collections.abc import Collection, Iterable, Sequence
from html import escape
from io import BytesIO
from typing import Any, NamedTuple

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from PIL import Image


class Colours(NamedTuple):
    """The book's palette, from Okabe and Ito's colours for colour-blind readers.

    ``training``, ``test`` and ``truth`` keep their meaning in every figure. ``validation`` is for
    validation rows and cross-validated errors, ``model`` for a fitted model, ``other`` and
    ``extra`` for further lines, and ``muted`` for what is in the background.

    Examples
    --------
    >>> hp.colours.training
    '#0072B2'
    """

    training: str = "#0072B2"
    test: str = "#D55E00"
    truth: str = "#222222"
    validation: str = "#E69F00"
    model: str = "#009E73"
    other: str = "#CC79A7"
    extra: str = "#56B4E9"
    muted: str = "#999999"


colours = Colours()


def use_style() -> None:
    """Give matplotlib's figures the book's look, and stop pandas from hiding parts of a table.

    Examples
    --------
    >>> import matplotlib as mpl
    >>> with mpl.rc_context():
    ...     hp.use_style()
    ...     mpl.rcParams["axes.spines.top"]
    False
    """
    # Training and test come last, so that a line takes their colours only when asked to.
    cycle = ["model", "other", "extra", "validation", "muted", "training", "test"]
    settings: dict[Any, Any] = {
        "axes.prop_cycle": cycler(color=[getattr(colours, name) for name in cycle]),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 11,
        "axes.titlelocation": "left",
        "figure.constrained_layout.use": True,
        "figure.dpi": 110,
        "figure.figsize": (7, 3.8),
        "font.size": 10,
        "legend.frameon": False,
        "lines.linewidth": 1.8,
        "lines.markersize": 4.5,
    }
    mpl.rcParams.update(settings)
    for option in ("max_columns", "max_colwidth"):
        pd.set_option(f"display.{option}", None)
    pd.set_option("display.width", 120)


def as_text(label: object) -> str:
    """Keep matplotlib from reading a reader's dollar signs as mathematics."""
    return str(label).replace("$", r"\$")


def as_image(figure: Figure, alt: str) -> str:
    """Return a figure as an HTML image, with the pixels to be sharp on a dense screen."""
    full, small = BytesIO(), BytesIO()
    options: Any = {"format": "png", "facecolor": "white", "pil_kwargs": {"compress_level": 0}}
    figure.savefig(full, dpi=2 * figure.dpi, **options)
    picture = Image.open(full).convert("RGB")
    # A palette makes a plot about a third of the size.
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(small, format="png")
    return (
        f'<img src="data:image/png;base64,{base64.b64encode(small.getvalue()).decode()}" '
        f'alt="{escape(alt)}" width="{picture.width // 2}" height="{picture.height // 2}" '
        'style="max-width:100%;height:auto">'
    )


def plot_intervals(
    table: pd.DataFrame,
    *,
    label: str,
    filled: Collection[Any] | None = None,
    reference: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a dot and a bar for each row of a table, the first at the top.

    A bar with an infinite limit runs to the edge of the axis, and ends in an arrowhead.

    Parameters
    ----------
    table : pandas.DataFrame
        Three columns: the estimate, and its lower and upper limits. The index gives the names.
    label : str
        What the horizontal axis measures.
    filled : collection of names, optional
        The rows to pick out with a filled dot. By default, all.
    reference : float, optional
        Where to draw a vertical line, such as the truth.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> table = pd.DataFrame([[2.0, 1.5, 2.8]], index=["line"])
    >>> hp.plot_intervals(table, label="RMSE").get_xlabel()
    'RMSE'
    """
    if ax is None:
        _, ax = plt.subplots(figsize=(7, 1 + 0.28 * len(table)), layout="constrained")
    if reference is not None:
        ax.axvline(reference, color=colours.truth, linewidth=1, linestyle="--")
    bars = []
    for place, (name, estimate, lower, upper) in enumerate(table.itertuples()):
        picked = filled is None or name in filled
        colour = colours.model if picked else colours.muted
        bars += ax.plot([lower, upper], [place, place], color=colour)
        ax.plot(estimate, place, "o", ms=6, color=colour, mfc=colour if picked else "white")
    _run_to_edges(bars, ax)
    ax.set_yticks(range(len(table)), [as_text(name) for name in table.index])
    ax.set(ylim=(len(table) - 0.5, -0.5), xlabel=as_text(label))
    return ax


def _run_to_edges(bars: list[Line2D], ax: Axes) -> None:
    """Move infinite ends to the edges of the axis, as matplotlib would drop their bars."""
    for bar in bars:
        ends, places = np.array(bar.get_data(), dtype=float)
        for side in np.flatnonzero(np.isinf(ends)):
            edge = int(ends[side] > 0)
            ends[side] = ax.set_xlim(ax.get_xlim())[edge]  # fixed, or the edge would move away
            bar.set_xdata(ends)
            ax.plot(ends[side], places[side], "<>"[edge], color=bar.get_color(), clip_on=False)


UNUSED = "#E8E8E8"
# In grey print, the colour of test rows is nearly that of training rows.
HATCHED: dict[str, Any] = {"hatch": "////", "edgecolor": "white", "linewidth": 0}


def plot_splits(
    splits: Iterable[Sequence[Any]],
    n: int,
    *,
    names: Sequence[str] | None = None,
    roles: Sequence[str] = ("training", "test"),
    ax: Axes | None = None,
) -> Axes:
    """Draw each split as a strip of rows, coloured by the part that each row plays.

    Test rows are hatched as well.

    Parameters
    ----------
    splits : iterable
        For each split, one array of row positions for each role. A row that is listed more than
        once, as in a bootstrap resample, shows its count if there are at most 60 rows.
    n : int
        The number of rows.
    names : list of str, optional
        By default "split 0", "split 1" and so on.
    roles : list of {"training", "validation", "test"}, default ("training", "test")
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> ax = hp.plot_splits(hp.ForwardSplit(3).split(range(12)), 12)
    >>> len(ax.get_yticks())
    3
    """
    if unknown := set(roles) - {"training", "validation", "test"}:
        raise ValueError(f"Unknown role {unknown.pop()!r}: use training, validation or test.")
    counts = np.array(
        [[np.bincount(np.asarray(rows, dtype=int), minlength=n) for rows in s] for s in splits]
    )
    if counts.shape[1:] != (len(roles), n):
        raise ValueError(f"Each split needs {len(roles)} arrays of positions below {n}.")
    role = np.where(counts.any(axis=1), counts.argmax(axis=1), len(roles))
    if ax is None:
        _, ax = plt.subplots(figsize=(7, 1.1 + 0.3 * len(role)), layout="constrained")
    fills = [getattr(colours, name) for name in roles] + [UNUSED]
    ax.pcolormesh(
        np.arange(n + 1) - 0.5,
        np.arange(len(role) + 1) - 0.5,
        role,
        cmap=ListedColormap(fills),
        vmin=0,
        vmax=len(roles),
        edgecolors="white" if n <= 60 else "none",
        linewidth=0.5,
    )
    labels = [*roles, "unused"]
    for split, tested in enumerate(np.array(labels)[role] == "test"):
        changes = np.flatnonzero(np.diff(tested, prepend=False, append=False))
        runs = [(start - 0.5, stop - start) for start, stop in changes.reshape(-1, 2)]
        ax.broken_barh(runs, (split - 0.5, 1), facecolor="none", **HATCHED)
    ax.hlines(np.arange(len(role) - 1) + 0.5, -0.5, n - 0.5, color="white", linewidth=3)
    times = counts.max(axis=1)
    for split, row in np.argwhere((times > 1) & (n <= 60)):
        ax.text(row, split, times[split, row], color="white", ha="center", va="center", size=8)
    names = names or [f"split {number}" for number in range(len(role))]
    ax.set_yticks(range(len(role)), [as_text(name) for name in names])
    ax.set(ylim=(len(role) - 0.5, -0.5), xlabel="row")
    ax.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    ax.spines[:].set_visible(False)
    ax.tick_params(left=False)
    keys = [Patch(facecolor=fills[used], label=labels[used]) for used in np.unique(role)]
    for key in keys:
        if key.get_label() == "test":
            key.set(**HATCHED)
    ax.legend(handles=keys, loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False)
    return ax
