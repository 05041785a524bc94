"""Answers to chapter 16's exercises, model-written from the problems alone."""

import numpy as np
import pandas as pd


def by_first_month(machine, month):
    return pd.Series(month).groupby(machine).transform("min") == month


def by_loop(machine, month):
    return [name not in machine[month < now] for name, now in zip(machine, month, strict=True)]


def as_zeros_and_ones(machine, month):
    return np.where(by_first_month(machine, month), 1, 0)


def first_row_only(machine, month):
    return ~pd.Series(machine).duplicated()


def month_of_first_row(machine, month):
    return pd.Series(month).groupby(machine).transform("first") == month


def not_last_month(machine, month):
    return [name not in machine[month == now - 1] for name, now in zip(machine, month, strict=True)]


def by_shifting_months(month, ads):
    return pd.Series(month).map(pd.Series(ads).groupby(month).first().shift(1))


def by_dict(month, ads):
    counts = dict(zip(month, ads, strict=True))
    return [counts.get(now - 1, np.nan) for now in month]


def by_reindexing(month, ads):
    return pd.Series(ads).groupby(month).mean().reindex(month - 1)


def by_looking_up(month, ads):
    return pd.Series(ads).groupby(month).first().shift(1).loc[month]


def shift_within_months(month, ads):
    return pd.Series(ads).groupby(month).shift(1)


def one_entry_a_month(month, ads):
    return pd.Series(ads).groupby(month).first().shift(1)


def next_months(month, ads):
    return pd.Series(month).map(pd.Series(ads).groupby(month).first().shift(-1))


RIGHT = {
    "16.1": [143.456, 143.5, 143],
    "16.2": [by_first_month, by_loop, as_zeros_and_ones],
    "16.3": [by_shifting_months, by_dict, by_reindexing, by_looking_up],
    "16.4": [
        [237.67, 254.85, 259.87],
        (238, 255, 260),
        {1: 237.7, 6: 254.9, 12: 259.9},
        pd.Series({"1 month": 237.7, "6 months": 254.9, "12 months": 259.9}),
    ],
}
WRONG = {
    # Over N; no root; the mean of the groups' variances; all the rows, and not the main ones.
    "16.1": [88.02, 20579.6, 140.31, 142.38],
    "16.2": [first_row_only, month_of_first_row, not_last_month],
    "16.3": [shift_within_months, one_entry_a_month, next_months],
    "16.4": [
        [233.54, 252.25, 258.19],  # the mean of the months' RMSEs
        [242.58, 257.05, 260.07],  # windows a month too long
        [210.59, 239.95, 250.37],  # windows that end on the month forecast
    ],
}
