"""Losses and rates for predictions of a class."""

from dataclasses import dataclass

import numpy as np

from helpers.arrays import Array, Floats, Indices
from helpers.losses.base import Loss

# As in scikit-learn: a probability that has rounded to zero costs about 36, not infinity.
SMALLEST_PROBABILITY = np.finfo(float).eps


class ZeroOne(Loss):
    def per_row(self, y: Array, predicted: Array) -> Floats:
        return (y != predicted).astype(float)


@dataclass(frozen=True, kw_only=True)
class Cost(Loss):
    costs: Floats

    def per_row(self, y: Array, predicted: Array) -> Floats:
        return self.costs[y, predicted]


class ProbabilityLoss(Loss):
    def outside_domain(self, predicted: Array) -> Array:
        return (predicted < -1e-9).any(axis=1) | (np.abs(predicted.sum(axis=1) - 1) > 1e-4)


class Log(ProbabilityLoss):
    def per_row(self, y: Array, predicted: Array) -> Floats:
        return -np.log(predicted[np.arange(len(y)), y].clip(SMALLEST_PROBABILITY, 1))


class Brier(ProbabilityLoss):
    def per_row(self, y: Array, predicted: Array) -> Floats:
        classes = predicted.shape[1]
        squares = ((predicted - np.eye(classes)[y]) ** 2).sum(axis=1)
        return squares / 2 if classes == 2 else squares  # two classes make the same error twice


class Rate(Loss):
    """The share of true positives among the rows that a subclass counts."""

    sign = -1

    def counted(self, is_positive: Array, called_positive: Array) -> Array:
        raise NotImplementedError

    def tally(
        self, y: Array, predicted: Array, weights: Floats, split: Indices
    ) -> tuple[Floats, Floats]:
        is_positive, called_positive = y == self.positive, predicted == self.positive
        hits = (is_positive & called_positive).astype(float)
        return hits, weights * self.counted(is_positive, called_positive)


class Recall(Rate):
    undefined = "no row scored is positive"

    def counted(self, is_positive: Array, called_positive: Array) -> Array:
        return is_positive


class Precision(Rate):
    undefined = "no row scored is predicted positive"

    def counted(self, is_positive: Array, called_positive: Array) -> Array:
        return called_positive


class F1(Rate):
    undefined = "no row scored is positive or predicted positive"

    def counted(self, is_positive: Array, called_positive: Array) -> Array:
        return is_positive.astype(int) + called_positive
