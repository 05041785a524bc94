"""Pictures of which rows train and which test."""

from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from helpers.plots.style import as_text, colours

UNUSED = "#E8E8E8"


def plot_splits(
    splits: Iterable[Sequence[Any]],
    n: int,
    *,
    names: Sequence[str] | None = None,
    roles: Sequence[str] = ("training", "test"),
    ax: Axes | None = None,
) -> Axes:
    """Draw each split as a strip of rows, coloured by the part that each row plays.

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
    labels = [*roles, "unused"]
    keys = [Patch(color=fills[used], label=labels[used]) for used in np.unique(role)]
    ax.legend(handles=keys, loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False)
    return ax
