"""What every measure of prediction quality has in common."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from helpers.arrays import Array, Floats, Indices


@dataclass(frozen=True, kw_only=True)
class Loss:
    """A measure that is a weighted mean of one value a row.

    Recall, precision, F1 and AUC are such means too, given the right weights, so every estimator
    and interval handles them as it does a loss. Classes are numbered by their place in `classes`.
    """

    name: str
    needs: Literal["value", "label", "probability", "score"]
    classes: Array | None = None
    positive: int = 1
    low: float = 0.0
    high: float = np.inf

    sign: ClassVar[int] = 1  # -1 where higher is better
    rows_per_term: ClassVar[int] = 1  # 2 where the measure averages over pairs of rows
    undefined: ClassVar[str] = "the rows scored have no weight"

    def per_row(self, y: Array, predicted: Array) -> Floats:
        """Return the value of each prediction."""
        raise NotImplementedError

    def tally(
        self, y: Array, predicted: Array, weights: Floats, split: Indices
    ) -> tuple[Floats, Floats]:
        """Return each prediction's value, and its weight in the mean."""
        return self.per_row(y, predicted), weights

    def mean(self, y: Array, predicted: Array, weights: Floats) -> float:
        """Score the predictions of one fitted model."""
        values, weights = self.tally(y, predicted, weights, np.zeros(len(y), dtype=np.intp))
        if not weights.any():
            raise ValueError(f"{self.name} is undefined: {self.undefined}.")
        return float(np.average(values, weights=weights))

    def no_information(self, y: Array, predicted: Array, weights: Floats) -> float:
        """Score every prediction against every target, one distinct target at a time."""
        targets, which = np.unique(y, return_inverse=True)
        total = size = 0.0
        for target, share in zip(targets, np.bincount(which, weights), strict=True):
            values, counted = self.tally(np.full(len(y), target), predicted, weights, which)
            total += share * (values @ counted)
            size += share * counted.sum()
        return total / size

    def outside_domain(self, predicted: Array) -> Array:
        """Mark the predictions that lie outside this loss's domain."""
        return np.zeros(len(predicted), dtype=bool)

    def check_test_sets(self, y: Array, split: Indices) -> None:
        """Refuse test sets on which the measure cannot be computed."""

    def report(self, mean: Any) -> Any:
        """Turn a mean into the figure that is reported. Only RMSE changes."""
        return mean

    def slope(self, mean: float) -> float:
        """Return the derivative of `report`."""
        return 1.0
