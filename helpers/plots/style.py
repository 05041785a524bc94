"""One look for every figure and table."""

from typing import Any, NamedTuple

import matplotlib as mpl
import pandas as pd
from cycler import cycler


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
