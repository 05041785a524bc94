"""Answers to chapter 22's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize
from scipy.special import expit, logit


def by_root(log_odds, y, factor):
    return optimize.brentq(lambda c: expit(factor * log_odds + c).mean() - y.mean(), -10, 10)


def by_offset(log_odds, y, factor):
    model = sm.GLM(y, np.ones(len(y)), sm.families.Binomial(), offset=factor * log_odds)
    return model.fit().params[0]


def by_fsolve(log_odds, y, factor):  # an array of one number
    return optimize.fsolve(lambda c: expit(factor * log_odds + c).sum() - y.sum(), 0)


def matches_the_mean_log_odds(log_odds, y, factor):
    return logit(y.mean()) - factor * log_odds.mean()


def never_shrinks(log_odds, y, factor):
    return by_root(log_odds, y, 1)


def shrinks_the_constant(log_odds, y, factor):
    return by_root(log_odds, y, factor) / factor


def weights(time, event):
    return (event | (time == 5)) / np.exp(-time / 5)


def weighted(time, event, risk):
    return np.mean(weights(time, event) * (event - risk) ** 2)


def by_loop(time, event, risk):
    total = 0
    for t, happened, p in zip(time, event, risk, strict=True):
        if happened:
            total += (1 - p) ** 2 * np.exp(t / 5)
        elif t == 5:
            total += p**2 * np.e
    return total / len(time)


def over_the_weights(time, event, risk):
    return np.average((event - risk) ** 2, weights=weights(time, event))


def over_the_known(time, event, risk):
    return weighted(time, event, risk) / np.mean(event | (time == 5))


def weights_everybody(time, event, risk):
    return np.mean(np.exp(time / 5) * (event - risk) ** 2)


RIGHT = {
    "22.1": [[0.15 - 0.45 / 9, 0.2 - 0.8 / 9], (0.1, 0.11), pd.Series([0.1, 0.111])],
    "22.2": [9, 9.0, np.floor(9.116)],
    "22.3": [by_root, by_offset, by_fsolve],
    "22.4": [{"a", "b"}, ["b", "a"], "ab"],
    "22.5": [weighted, by_loop],
}
WRONG = {
    "22.1": [[0.105, 0.12], [100, 111], [0.083, 0.111]],  # charged at t; counts; FP = 600
    "22.2": [10, 9.116, 8],
    "22.3": [matches_the_mean_log_odds, never_shrinks, shrinks_the_constant],
    "22.4": [{"b"}, {"a", "b", "d"}, {"a", "b", "e"}],
    "22.5": [over_the_weights, over_the_known, weights_everybody],
}
