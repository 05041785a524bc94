"""What `compare` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.plots.intervals import plot_intervals
from helpers.results import Result


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """Cross-validated errors of several models, on shared splits.

    Attributes
    ----------
    table : pandas.DataFrame
        One row a model, best first. ``estimate`` is pooled over rows; ``lower`` and ``upper``
        bound the expected error. ``gap``, ``gap_lower`` and ``gap_upper`` say how much worse the
        model is than the best. ``fold_mean`` and ``fold_sd`` summarise the per-split scores.
    best : name
    contenders : list of names
        The models that the data cannot rule out as best, allowing for how many were tried.
    fold_scores : pandas.DataFrame
        One row a split, one column a model. NaN where a split's score is undefined.
    predictions : pandas.DataFrame
        Held-out predictions by split and row position, one column a model (for probabilities,
        one a model and class). They are on the scale of y: with exposures as weights, rates per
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
