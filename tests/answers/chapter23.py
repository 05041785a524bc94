"""Answers to chapter 23's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd


def by_minimum(cost, cap):
    capped = np.minimum(cost, cap)
    return capped * cost.sum() / capped.sum()


def by_series(cost, cap):
    capped = pd.Series(cost).clip(upper=cap)
    return capped * (1 + (cost - capped).sum() / capped.sum())


def by_list(cost, cap):
    capped = [min(c, cap) for c in cost]
    loading = sum(cost) / sum(capped)
    return [c * loading for c in capped]


def adds_the_excess(cost, cap):
    capped = np.minimum(cost, cap)
    return capped + np.mean(cost - capped)


def only_caps(cost, cap):
    return np.minimum(cost, cap)


def loading_upside_down(cost, cap):
    capped = np.minimum(cost, cap)
    return capped * capped.sum() / cost.sum()


def by_bincount(price, cost, exposure, band):
    return np.bincount(band, cost) / np.bincount(band, price * exposure)


def by_groupby(price, cost, exposure, band):
    totals = pd.DataFrame({"actual": cost, "expected": price * exposure}).groupby(band).sum()
    return totals.actual / totals.expected


def by_dict(price, cost, exposure, band):
    return {b: cost[band == b].sum() / (price * exposure)[band == b].sum() for b in np.unique(band)}


def no_exposure(price, cost, exposure, band):
    return np.bincount(band, cost) / np.bincount(band, price)


def mean_of_ratios(price, cost, exposure, band):
    return pd.Series(cost / (price * exposure)).groupby(band).mean()


def weights_the_cost_too(price, cost, exposure, band):
    return np.bincount(band, cost * exposure) / np.bincount(band, price * exposure)


RIGHT = {
    "23.1": [1659.197, 1660, 1659, 1659.49],  # the last has the sample variance
    "23.2": [by_minimum, by_series, by_list],
    "23.3": [["a", "c"], {"c", "a"}, "a and c"],
    "23.4": [by_bincount, by_groupby, by_dict],
}
WRONG = {
    "23.1": [384.16, 1275.0, 1168.7],  # counts alone; sizes alone; z = 1.645
    "23.2": [adds_the_excess, only_caps, loading_upside_down],
    "23.3": [["a", "b"], ["a", "c", "d"], ["c"]],
    "23.4": [no_exposure, mean_of_ratios, weights_the_cost_too],
}
