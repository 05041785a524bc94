"""Answers to chapter 18's exercises, model-written from the problems alone."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit


def by_shares(amount, gain, loss, fee):
    return (gain - fee / amount) / (gain + loss)


def by_dollars(amount, gain, loss, fee):
    return (amount * gain - fee) / (amount * gain + amount * loss)


def fee_as_a_share(amount, gain, loss, fee):
    return (gain - fee) / (gain + loss)


def fee_on_good_loans(amount, gain, loss, fee):
    return (amount * gain - fee) / (amount * gain - fee + amount * loss)


def never_negative(amount, gain, loss, fee):
    return max(by_shares(amount, gain, loss, fee), 0)


def by_odds(p, sample_share, true_share):
    odds = p / (1 - p) * true_share / (1 - true_share) * (1 - sample_share) / sample_share
    return odds / (1 + odds)


def by_intercept(p, sample_share, true_share):
    return expit(logit(p) - logit(sample_share) + logit(true_share))


def by_bayes(p, sample_share, true_share):
    bad, good = p * true_share / sample_share, (1 - p) * (1 - true_share) / (1 - sample_share)
    return list(bad / (bad + good))


def rescaled(p, sample_share, true_share):
    return p * true_share / sample_share


def as_if_balanced(p, sample_share, true_share):
    return by_odds(p, 0.5, true_share)


def odds_by_ratio_of_shares(p, sample_share, true_share):
    return expit(logit(p) + np.log(true_share / sample_share))


def profit(price, cost, rival, keenness):
    return (price - cost) / (1 + (price / rival) ** keenness)


def by_grid(cost, rival, keenness):
    prices = np.linspace(cost, 3 * max(cost, rival), 5000)
    return prices[profit(prices, cost, rival, keenness).argmax()]


def by_whole_dollars(cost, rival, keenness):
    return max(range(int(cost), int(5 * cost)), key=lambda P: profit(P, cost, rival, keenness))


def by_optimiser(cost, rival, keenness):
    bounds = (cost, 3 * max(cost, rival))
    return minimize_scalar(lambda P: -profit(P, cost, rival, keenness), bounds=bounds).x


def never_above_rival(cost, rival, keenness):
    return min(by_grid(cost, rival, keenness), rival)


def highest_profit(cost, rival, keenness):
    return profit(by_grid(cost, rival, keenness), cost, rival, keenness)


def highest_revenue(cost, rival, keenness):
    return by_grid(0, rival, keenness)


RIGHT = {
    "18.1": [by_shares, by_dollars, never_negative],  # the last makes the same decisions
    "18.2": [by_odds, by_intercept, by_bayes],
    "18.3": [["a", "b", "d"], {"d", "b", "a"}, "a, b, d", "abd"],
    "18.4": [by_grid, by_whole_dollars, by_optimiser],
}
WRONG = {
    "18.1": [fee_as_a_share, fee_on_good_loans],
    "18.2": [rescaled, as_if_balanced, odds_by_ratio_of_shares],
    "18.3": [["a", "b", "c", "d"], ["b", "d"], ["a", "d"], ["a", "b"]],
    "18.4": [never_above_rival, highest_profit, highest_revenue],
}
