"""Losses for predictions of a number."""

from typing import Any

import numpy as np
from scipy.special import xlogy

from helpers.arrays import Array, Floats
from helpers.losses.base import Loss


class Deviance(Loss):
    """A loss that is least at the mean."""

    def no_information(self, y: Array, predicted: Array, weights: Floats) -> float:
        # For these losses, the mean over all pairs splits in two at the mean target.
        centre = np.full(len(y), np.average(y, weights=weights))
        return self.mean(y, centre, weights) + self.mean(centre, predicted, weights)


class Squared(Deviance):
    def per_row(self, y: Array, predicted: Array) -> Floats:
        return (y - predicted) ** 2


class RootMeanSquared(Squared):
    def report(self, mean: Any) -> Any:
        return np.sqrt(np.maximum(mean, 0))

    def slope(self, mean: float) -> float:
        return 0.5 / np.sqrt(mean) if mean > 0 else 0.0


class PositiveDeviance(Deviance):
    def outside_domain(self, predicted: Array) -> Array:
        return predicted <= 0


class Poisson(PositiveDeviance):
    def per_row(self, y: Array, predicted: Array) -> Floats:
        return 2 * (xlogy(y, y / predicted) - (y - predicted))


class Gamma(PositiveDeviance):
    def per_row(self, y: Array, predicted: Array) -> Floats:
        return 2 * ((y - predicted) / predicted - np.log(y / predicted))


class Absolute(Loss):
    def per_row(self, y: Array, predicted: Array) -> Floats:
        return np.abs(y - predicted)

    def no_information(self, y: Array, predicted: Array, weights: Floats) -> float:
        # Each stretch of the number line counts once for every pair that straddles it.
        shares, none = weights / weights.sum(), np.zeros(len(y))
        points = np.r_[y, predicted]
        order = points.argsort()
        y_below = np.r_[shares, none][order].cumsum()[:-1]
        predicted_below = np.r_[none, shares][order].cumsum()[:-1]
        straddling = y_below * (1 - predicted_below) + predicted_below * (1 - y_below)
        return float(np.diff(points[order]) @ straddling)
