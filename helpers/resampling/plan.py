"""Which rows each fit learns from, and which it predicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from helpers.arrays import Array, Indices

RECHECKED_ROWS = 1000  # enough to measure instability, at little cost


@dataclass(frozen=True)
class Plan:
    """Every prediction to be made, in flat arrays that run split after split.

    Attributes
    ----------
    n : the number of rows in the data.
    trains : each split's training rows. None stands for all but its held-out rows, so that
        leave-one-out does not need n by n indices.
    rows, split : the row of each prediction, and the split that makes it.
    held_out : whether each prediction is a test, and not a recheck of a training row.
    forward : whether every split predicts later rows from earlier ones.
    label, first : how messages name a split, and the number of the first.
    """

    n: int
    trains: Sequence[Indices | None]
    rows: Indices
    split: Indices
    held_out: Array
    forward: bool = False
    label: str = "split {}"
    first: int = 0

    @classmethod
    def of(cls, n: int, trains: Sequence[Indices | None], tests: Sequence[Indices]) -> Self:
        rows = np.concatenate(tests)
        split = np.repeat(np.arange(len(tests)), [len(test) for test in tests])
        return cls(n, trains, rows, split, np.ones(len(rows), dtype=bool))

    @classmethod
    def of_folds(cls, folds: Indices) -> Self:
        """Hold out each fold in turn, given every row's fold."""
        rows = folds.argsort(kind="stable")
        trains = [None] * (int(folds.max()) + 1)
        return cls(len(rows), trains, rows, folds[rows], np.ones(len(rows), dtype=bool))

    def __len__(self) -> int:
        return len(self.trains)

    @cached_property
    def starts(self) -> Indices:
        return np.searchsorted(self.split, np.arange(len(self) + 1))

    def entries(self, split: int) -> slice:
        """Return where one split's predictions lie in the flat arrays."""
        return slice(self.starts[split], self.starts[split + 1])

    def test(self, split: int) -> Indices:
        entries = self.entries(split)
        return self.rows[entries][self.held_out[entries]]

    def train(self, split: int) -> Indices:
        train = self.trains[split]
        return np.delete(np.arange(self.n), self.test(split)) if train is None else train

    def describe(self, split: int) -> str:
        return self.label.format(self.first + split)

    def with_rechecks(self) -> tuple["Plan", Indices]:
        """Have some test rows predicted again by the next split, which trains on them.

        How far a row's loss moves between the two fits measures the learner's instability.
        Returns the larger plan, and for each recheck the entry of this plan that it repeats.
        """
        following = (self.split + 1) % len(self)
        trained_on = ~np.isin(following * self.n + self.rows, self.split * self.n + self.rows)
        for split, train in enumerate(self.trains):
            if train is not None:
                entries = self.entries((split - 1) % len(self))
                trained_on[entries] = np.isin(self.rows[entries], train)
        repeated = np.flatnonzero(trained_on)
        if len(repeated) > RECHECKED_ROWS:
            spaced = np.linspace(0, len(repeated) - 1, RECHECKED_ROWS).astype(int)
            repeated = repeated[spaced]
        repeated = repeated[following[repeated].argsort(kind="stable")]
        split = np.r_[self.split, following[repeated]]
        order = split.argsort(kind="stable")
        rows = np.r_[self.rows, self.rows[repeated]][order]
        larger = replace(self, rows=rows, split=split[order], held_out=order < len(self.rows))
        return larger, repeated
