"""AUC as a mean of placements."""

import numpy as np

from helpers.arrays import Array, Floats, Indices, ratio
from helpers.losses.base import Loss


def placements(
    is_positive: Array, score: Array, weights: Floats, split: Indices
) -> tuple[Floats, Floats]:
    """Return the share of its rivals that each row is rightly ordered against, and their weight.

    A row's rivals are the rows of the other class in the same split. A tie counts one half.
    """
    order = np.lexsort((score, split))
    starts_tie = np.r_[True, (np.diff(score[order]) != 0) | (np.diff(split[order]) != 0)]
    tie = np.empty(len(score), dtype=np.intp)
    tie[order] = starts_tie.cumsum() - 1

    def below_and_all(mass: Floats) -> tuple[Array, Array]:
        in_tie, in_split = np.bincount(tie, mass), np.bincount(split, mass)
        in_earlier_splits = in_split.cumsum() - in_split
        return (in_tie.cumsum() - in_tie / 2)[tie] - in_earlier_splits[split], in_split[split]

    negatives_below, negatives = below_and_all(weights * ~is_positive)
    positives_below, positives = below_and_all(weights * is_positive)
    rivals = np.where(is_positive, negatives, positives)
    right = np.where(is_positive, negatives_below, positives - positives_below)
    return ratio(right, rivals, 0).clip(0, 1), rivals


class AreaUnderCurve(Loss):
    """The share of (positive, negative) pairs in the right order.

    Pairs form within a split only, because different fits do not score on one scale.
    """

    sign = -1
    rows_per_term = 2
    undefined = "no test set holds both classes"

    def tally(
        self, y: Array, predicted: Array, weights: Floats, split: Indices
    ) -> tuple[Floats, Floats]:
        shares, rivals = placements(y == self.positive, predicted, weights, split)
        return shares, weights * rivals

    def no_information(self, y: Array, predicted: Array, weights: Floats) -> float:
        return 0.5

    def check_test_sets(self, y: Array, split: Indices) -> None:
        positives = np.bincount(split, y == self.positive)
        one_class = (positives == 0) | (positives == np.bincount(split))
        if one_class.any():
            raise ValueError(
                f"AUC needs both classes in every test set, but split {one_class.argmax()} holds "
                "only one class. Use fewer folds, or a loss such as 'log' or 'brier'."
            )
