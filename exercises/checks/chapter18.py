"""Checks for the exercises on models and money."""

from typing import Any

import numpy as np

from helpers._arrays import Floats

from . import Check, Choice, Function
from .chapter06 import scale_odds


def terms_of_a_loan(rng: np.random.Generator) -> tuple[float, ...]:
    return tuple(rng.uniform([800, 0.15, 0.4, 20], [2000, 0.3, 0.7, 90]).tolist())


def chances_and_shares(rng: np.random.Generator) -> tuple[Floats, float, float]:
    return rng.uniform(0.05, 0.95, 12), rng.uniform(0.3, 0.6), rng.uniform(0.02, 0.2)


def odds(p: float) -> float:
    return p / (1 - p)


def a_customer(rng: np.random.Generator) -> tuple[float, float, float]:
    cost = rng.uniform(150, 600)
    return cost, cost * rng.uniform(0.9, 1.8), rng.uniform(4, 15)


def expected_profit(price: Any, cost: float, rival: float, keenness: float) -> Any:
    return (price - cost) / (1 + (price / rival) ** keenness)


def best_price(cost: float, rival: float, keenness: float) -> float:
    prices = np.linspace(cost, 3 * max(cost, rival), 20_000)
    return prices[np.argmax(expected_profit(prices, cost, rival, keenness))]


CHECKS: dict[str, Check] = {
    "18.1": Function(
        lambda amount, gain, loss, fee: (gain - fee / amount) / (gain + loss),
        terms_of_a_loan,
        mistakes={
            "That is the threshold with no fee.": lambda a, g, loss, fee: g / (g + loss),
            "The fee is in dollars, but the gain and the loss are shares of the amount.": (
                lambda a, g, loss, fee: (g - fee) / (g + loss)
            ),
            "The fee is paid on bad loans too.": (
                lambda a, g, loss, fee: (g - fee / a) / (g - fee / a + loss)
            ),
            "The lender pays the fee, so it should make lending less attractive.": (
                lambda a, g, loss, fee: (g + fee / a) / (g + loss)
            ),
        },
    ),
    "18.2": Function(
        lambda p, sample, true: scale_odds(p, odds(true) / odds(sample)),
        chances_and_shares,
        mistakes={
            "That scales the probabilities, so even a certain default becomes unlikely.": (
                lambda p, sample, true: p * true / sample
            ),
            "That is right only for a sample that is half bad.": (
                lambda p, sample, true: scale_odds(p, odds(true))
            ),
            "The share of good loans changes too, so the two shares must also become odds.": (
                lambda p, sample, true: scale_odds(p, true / sample)
            ),
            "That raises the chances, which are already too high.": (
                lambda p, sample, true: scale_odds(p, odds(sample) / odds(true))
            ),
            "Those are odds. One step remains.": (
                lambda p, sample, true: p / (1 - p) * odds(true) / odds(sample)
            ),
        },
    ),
    "18.3": Choice(
        {"a", "b", "d"},
        options="abcd",
        mistakes={
            "Fresh policies would be just as short. What would their A/E come to?": list("abcd"),
            "Do the two groups stay for equally long?": ["a", "d"],
            "How long does the average older driver stay?": ["b", "d"],
            "You have found the fault. What would a weighted fit to the rates predict?": ["a", "b"],
            "That is true, but so is more. What do short policies do to each group?": ["a"],
            "That is true, but so is more. Is even the older drivers' price enough?": ["b"],
            "Fresh policies would be just as short, so the A/E would be just as good.": ["c"],
            "That would mend it. Now say what was wrong with their prices.": ["d"],
        },
    ),
    "18.4": Function(
        best_price,
        a_customer,
        trials=8,
        rtol=0.01,
        mistakes={
            "That is the chapter's fixed mark-up, which ignores the rival.": (
                lambda cost, rival, keenness: 1.25 * cost
            ),
            "That brings in the most premium, but the claims must be paid too.": (
                lambda cost, rival, keenness: best_price(0, rival, keenness)
            ),
            "That is the highest expected profit. Return the price that earns it.": (
                lambda *customer: expected_profit(best_price(*customer), *customer)
            ),
            "The best price can be above the rival's. Search further.": (
                lambda cost, rival, keenness: min(best_price(cost, rival, keenness), rival)
            ),
            "Matching the rival ignores what this customer will cost us.": (
                lambda cost, rival, keenness: rival
            ),
        },
    ),
}
