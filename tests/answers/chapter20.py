"""Answers to chapter 20's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd
from scipy import stats


def one_sample(cheap, dear, margin):
    return stats.ttest_1samp(cheap - dear, margin, alternative="less").pvalue


def shifted_pair(cheap, dear, margin):
    return stats.ttest_rel(dear + margin, cheap, alternative="greater").pvalue


def by_formula(cheap, dear, margin):
    d = pd.Series(cheap - dear)
    return float(stats.t.cdf((d.mean() - margin) / d.sem(), len(d) - 1))


def two_sided(cheap, dear, margin):
    return stats.ttest_1samp(cheap - dear, margin).pvalue


def other_tail(cheap, dear, margin):
    return stats.ttest_1samp(cheap - dear, margin, alternative="greater").pvalue


def unpaired(cheap, dear, margin):
    return stats.ttest_ind(cheap, dear + margin, alternative="less").pvalue


def corrected(d, K):
    t = d.mean() / np.sqrt((1 / len(d) + 1 / (K - 1)) * d.var(ddof=1))
    return 2 * stats.t.sf(abs(t), len(d) - 1)


def as_in_the_chapter(d, K):
    J = d.shape[-1]
    t = d.mean(axis=-1) / np.sqrt((1 / J + 1 / (K - 1)) * d.var(axis=-1, ddof=1))
    return 2 * (1 - stats.t.cdf(abs(t), J - 1))


def naive_t_rescaled(d, K):
    naive = stats.ttest_1samp(d, 0)
    return 2 * stats.t.sf(abs(naive.statistic) / np.sqrt(1 + len(d) / (K - 1)), naive.df)


def one_over_k(d, K):
    return corrected(d, K + 1)


def variance_over_j(d, K):
    t = d.mean() / np.sqrt((1 / len(d) + 1 / (K - 1)) * d.var())
    return 2 * stats.t.sf(abs(t), len(d) - 1)


def freedom_of_one_round(d, K):
    t = d.mean() / np.sqrt((1 / len(d) + 1 / (K - 1)) * d.var(ddof=1))
    return 2 * stats.t.sf(abs(t), K - 1)


RIGHT = {
    "20.1": [26 / 4096, stats.binomtest(1, 12).pvalue, 0.0063, 0.00635],
    "20.2": [one_sample, shifted_pair, by_formula],
    "20.3": [["a", "d"], {"d", "a"}, ("A", "D"), "a, d"],
    "20.4": [[0.95408, 1.90815], (0.95, 1.91), np.array([1, 2]) / 1.05, [0.95, 1.9]],
    "20.5": [corrected, as_in_the_chapter, naive_t_rescaled],
}
WRONG = {
    "20.1": [13 / 4096, 24 / 4096, 0.0094],  # one tail; this split alone; chi-squared
    "20.2": [two_sided, other_tail, unpaired],
    "20.3": [["a", "d", "e"], ["a", "c", "d"], ["a"]],
    "20.4": [[1.908, 0.954], [0.954, 0.954], [1.613, 1.908]],  # the last has M = 2 in case one
    "20.5": [one_over_k, variance_over_j, freedom_of_one_round],
}
