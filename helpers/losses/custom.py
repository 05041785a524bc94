"""The reader's own loss."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.arrays import Array, Floats
from helpers.losses.base import Loss


@dataclass(frozen=True, kw_only=True)
class Custom(Loss):
    function: Callable[[Array, Array], Any]

    def per_row(self, y: Array, predicted: Array) -> Floats:
        if self.classes is not None:
            y, predicted = self.classes[y], self.classes[predicted]
        values = np.asarray(self.function(y.copy(), predicted.copy()), dtype=float)
        if values.shape != y.shape:
            raise ValueError(
                f"A loss function must return one loss per row, but for {len(y)} rows "
                f"{self.name} returned shape {values.shape}."
            )
        return values
