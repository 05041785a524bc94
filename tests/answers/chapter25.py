"""Answers to chapter 25's exercises, model-written from the problems alone."""

import math

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special, stats


def by_bincount(first, second, cluster):
    d = first - second
    return np.linalg.norm(np.bincount(cluster, d - d.mean())) / len(d)


def by_groupby(first, second, cluster):
    d = pd.Series(first - second)
    return np.sqrt(((d - d.mean()).groupby(cluster).sum() ** 2).sum() / len(d) ** 2)


def by_statsmodels(first, second, cluster):
    options = {"groups": cluster, "use_correction": False}
    fit = sm.OLS(first - second, np.ones(len(first))).fit(cov_type="cluster", cov_kwds=options)
    return fit.bse[0]


def of_the_cluster_means(first, second, cluster):
    return pd.Series(first - second).groupby(cluster).mean().sem(ddof=0)


def not_centred(first, second, cluster):
    return np.linalg.norm(np.bincount(cluster, first - second)) / len(first)


def the_variance(first, second, cluster):
    return by_bincount(first, second, cluster) ** 2


def for_each_item(k, n, c):
    return special.comb(c, k) / special.comb(n, k)


def by_comb(k, n, c):
    return for_each_item(k, n, c).mean()


def by_loop(k, n, c):
    return sum(math.comb(passed, k) / math.comb(n, k) for passed in c) / len(c)


def by_hypergeometric(k, n, c):
    return stats.hypergeom.pmf(k, n, c, k).mean()


def plugged_in(k, n, c):
    return np.mean((c / n) ** k)


def none_pass(k, n, c):
    return by_comb(k, n, n - c)


def winners(scores, draws):
    return scores[draws].mean(axis=1).argmax(axis=1)


def counts(scores, draws):
    return np.bincount(winners(scores, draws), minlength=scores.shape[1])


def shares(scores, draws):
    return counts(scores, draws) / len(draws)


def by_value_counts(scores, draws):
    won = pd.Series(winners(scores, draws)).value_counts(normalize=True)
    return won.reindex(range(scores.shape[1]), fill_value=0)


def by_tally(scores, draws):
    won = [0] * scores.shape[1]
    for rows in draws:
        won[np.argmax(scores[rows].sum(axis=0))] += 1 / len(draws)
    return won


def ties_win_too(scores, draws):
    means = scores[draws].mean(axis=1)
    return np.mean(means == means.max(axis=1, keepdims=True), axis=0)


def winners_only(scores, draws):
    return np.unique(winners(scores, draws), return_counts=True)[1] / len(draws)


RIGHT = {
    "25.1": [8.4, 8.4048, 280 * (0.18 / 200) ** 0.5],
    "25.2": [by_bincount, by_groupby, by_statsmodels],
    "25.3": [by_comb, by_loop, by_hypergeometric],
    "25.4": [0.8, (0.84 - 0.4) / (0.95 - 0.4)],
    "25.5": [shares, by_value_counts, by_tally],
}
WRONG = {
    "25.1": [0.084, 5.88, 3.56],  # a share; 1.96 alone; 0.18 taken as the SD
    "25.2": [of_the_cluster_means, not_centred, the_variance],
    "25.3": [plugged_in, for_each_item, none_pass],
    "25.4": [80, 0.84 / 0.95, 0.84 * 0.95 + 0.16 * 0.4],
    "25.5": [counts, ties_win_too, winners_only],
}
