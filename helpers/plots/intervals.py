"""Estimates with their intervals, one to a line."""

from collections.abc import Collection
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from helpers.plots.style import as_text, colours


def plot_intervals(
    table: pd.DataFrame,
    *,
    label: str,
    filled: Collection[Any] | None = None,
    reference: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a dot and a bar for each row of a table, the first at the top.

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
    for place, (name, estimate, lower, upper) in enumerate(table.itertuples()):
        picked = filled is None or name in filled
        colour = colours.model if picked else colours.muted
        ax.plot([lower, upper], [place, place], color=colour)
        ax.plot(estimate, place, "o", ms=6, color=colour, mfc=colour if picked else "white")
    ax.set_yticks(range(len(table)), [as_text(name) for name in table.index])
    ax.set(ylim=(len(table) - 0.5, -0.5), xlabel=as_text(label))
    return ax
