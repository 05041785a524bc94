"""Checks for the exercises on pricing a real portfolio."""

from functools import cache

import numpy as np

from helpers._arrays import Floats, Indices
from helpers.datasets import load

from . import Check, Choice, Function, Value

FOR_COUNTS = (1.96 / 0.1) ** 2


@cache
def relative_variance() -> float:
    """Return the variance of a claim's size, over its squared mean."""
    sizes = load("car").query("numclaims == 1")["claimcst0"].to_numpy()
    return float(sizes.var() / sizes.mean() ** 2)


def costs_and_cap(rng: np.random.Generator) -> tuple[Floats, float]:
    cost = rng.lognormal(7, 1.2, 40) * (rng.random(40) < 0.7)
    return cost, float(np.quantile(cost, 0.85))


def loaded(kept: Floats, cost: Floats) -> Floats:
    return kept * float(cost.sum() / kept.sum())


def banded_policies(rng: np.random.Generator) -> tuple[Floats, Floats, Floats, Indices]:
    price = rng.uniform(100, 600, 40)
    band = price.argsort().argsort() // 10
    return price, rng.exponential(150, 40), rng.uniform(0.1, 1, 40), band


CHECKS: dict[str, Check] = {
    "23.1": Value(
        lambda: FOR_COUNTS * (1 + relative_variance()),
        parts=["Expected number of claims"],
        mistakes={
            "That would do for the number of claims. Their sizes vary too.": FOR_COUNTS,
            "That allows for the sizes. The number of claims varies too.": (
                lambda: FOR_COUNTS * relative_variance()
            ),
            "That would do in 90% of years. The total can stray in either direction.": (
                lambda: (1.645 / 0.1) ** 2 * (1 + relative_variance())
            ),
        },
    ),
    "23.2": Function(
        lambda cost, cap: loaded(np.minimum(cost, cap), cost),
        costs_and_cap,
        mistakes={
            "Those are capped, but the excess has gone. Load them to restore the total.": (
                lambda cost, cap: np.minimum(cost, cap)
            ),
            "A large claim should count as the cap, and not as nothing.": (
                lambda cost, cap: loaded(cost * (cost <= cap), cost)
            ),
            "Multiply by the loading, in place of adding the same amount to every policy.": (
                lambda cost, cap: np.minimum(cost, cap) + np.maximum(cost - cap, 0).mean()
            ),
        },
    ),
    "23.3": Choice(
        {"a", "c"},
        options="abcd",
        mistakes={
            "A Gini sees only the order. Compare the ranges of the prices.": {"a", "b"},
            "If all pay nearly the same, who pays too much?": {"a"},
            "Could the two Gini indices be so close if the orders were unrelated?": {"c"},
            "What does a heavy penalty do to the slopes, and so to the prices?": {"a", "b", "c"},
            "Balance moves every price by one factor. Is the level what is wrong?": {"a", "c", "d"},
        },
    ),
    "23.4": Function(
        lambda price, cost, exposure, band: (
            np.bincount(band, cost) / np.bincount(band, price * exposure)
        ),
        banded_policies,
        mistakes={
            "The price is for a whole year, and most policies ran for less.": (
                lambda price, cost, exposure, band: (
                    np.bincount(band, cost) / np.bincount(band, price)
                )
            ),
            "Divide one total by another, in place of averaging the policies' ratios.": (
                lambda price, cost, exposure, band: (
                    np.bincount(band, cost / (price * exposure)) / np.bincount(band)
                )
            ),
            "The cost is already for the time that the policy ran. Do not weight it.": (
                lambda price, cost, exposure, band: (
                    np.bincount(band, cost * exposure) / np.bincount(band, price * exposure)
                )
            ),
            "That is expected over actual.": (
                lambda price, cost, exposure, band: (
                    np.bincount(band, price * exposure) / np.bincount(band, cost)
                )
            ),
        },
    ),
}
