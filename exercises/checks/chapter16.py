"""Checks for the exercises on the study, done again."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

import helpers as hp
from helpers._arrays import Array, Floats

from . import Check, Function, Value

SIZES = ["speed", "hd", "ram", "screen"]
SIX = [*SIZES, "cd", "multi"]
NINE = [*SIX, "premium", "trend", "ads"]


def main_rows() -> pd.DataFrame:
    return hp.load("computers").iloc[hp.handbook_rows("computers")[0]]


def noise_floor(rows: pd.DataFrame, columns: list[str], count_the_means: bool = True) -> float:
    groups = rows.groupby(columns)["price"]
    scatter = rows["price"] - groups.transform("mean")
    return np.sqrt((scatter**2).sum() / (len(rows) - count_the_means * groups.ngroups))


def machines_and_months(rng: np.random.Generator) -> tuple[Array, Array]:
    return rng.integers(0, 15, 50), rng.integers(1, 6, 50)


def per_machine(machine: Array, month: Array, summary: str) -> Array:
    return pd.Series(month).groupby(machine).transform(summary).to_numpy()


def first_in_time(machine: Array, month: Array) -> Array:
    order = np.argsort(month, kind="stable")
    return ~pd.Series(machine).iloc[order].duplicated().sort_index().to_numpy()


def months_and_counts(rng: np.random.Generator) -> tuple[Array, Array]:
    month = np.repeat(np.arange(1, 7), rng.integers(2, 6, 6))
    return month, rng.choice(np.arange(40, 340), 7, replace=False)[month]


def count_in(wanted: Array, month: Array, ads: Array) -> Floats:
    return pd.Series(ads, dtype=float).groupby(month).first().reindex(wanted).to_numpy()


@cache
def by_window(
    windows: tuple[int, ...] = (1, 6, 12), lag: int = 1, pooled: bool = True
) -> list[float]:
    """Score the line on months 13 to 24, from windows that end ``lag`` months before each."""
    table = hp.load("computers")
    price, month = table["price"].to_numpy(), table["trend"].to_numpy()
    X = np.c_[np.log(table[SIZES]), table[["cd", "multi", "premium"]] == "yes", month]

    def squared_errors(now: int, window: int) -> Floats:
        past, test = (now - lag - window < month) & (month <= now - lag), month == now
        line = LinearRegression().fit(X[past], np.log(price[past]))
        return (np.exp(line.predict(X[test])) - price[test]) ** 2

    def score(window: int) -> float:
        months = [squared_errors(now, window) for now in range(13, 25)]
        parts = [np.concatenate(months)] if pooled else months
        return float(np.mean([np.sqrt(part.mean()) for part in parts]))

    return [score(window) for window in windows]


CHECKS: dict[str, Check] = {
    "16.1": Value(
        lambda: noise_floor(main_rows(), NINE),
        parts=["Noise floor, in dollars"],
        mistakes={
            "That is the floor on all the rows. Leave out the hold-out.": (
                lambda: noise_floor(hp.load("computers"), NINE)
            ),
            "That gives every group an equal say. Add up the squares over all the rows.": (
                lambda: np.sqrt(main_rows().groupby(NINE)["price"].var().mean())
            ),
            "A mean was fitted to every group, so do not divide by the number of rows.": (
                lambda: noise_floor(main_rows(), NINE, count_the_means=False)
            ),
            "That is the floor for six inputs. Group by all nine.": (
                lambda: noise_floor(main_rows(), SIX)
            ),
            "That is a variance. Give the floor in dollars.": (
                lambda: noise_floor(main_rows(), NINE) ** 2
            ),
        },
    ),
    "16.2": Function(
        lambda machine, month: month == per_machine(machine, month, "min"),
        machines_and_months,
        mistakes={
            "That marks a machine's first row. The rows need not be in order of time.": (
                lambda machine, month: ~pd.Series(machine).duplicated()
            ),
            "A machine's first row need not be from its earliest month.": (
                lambda machine, month: month == per_machine(machine, month, "first")
            ),
            "That looks back only one month. Look at all the earlier ones.": (
                lambda machine, month: [
                    one not in machine[month == now - 1]
                    for one, now in zip(machine, month, strict=True)
                ]
            ),
            "That marks one row a machine, but all the rows of its first month are new.": (
                first_in_time
            ),
            "That asks whether a machine ever recurs, which nobody knows at the time.": (
                lambda machine, month: per_machine(machine, month, "size") == 1
            ),
            "Those are the machines that have been seen before.": (
                lambda machine, month: month > per_machine(machine, month, "min")
            ),
        },
    ),
    "16.3": Function(
        lambda month, ads: count_in(month - 1, month, ads),
        months_and_counts,
        mistakes={
            "That is the count in the row above, which is mostly of the same month.": (
                lambda month, ads: pd.Series(ads).shift(1)
            ),
            "That shifts within each month, so it never reaches the month before.": (
                lambda month, ads: pd.Series(ads).groupby(month).shift(1)
            ),
            "That is next month's count.": lambda month, ads: count_in(month + 1, month, ads),
        },
    ),
    "16.4": Value(
        by_window,
        parts=[f"RMSE from {span}, in dollars" for span in ("1 month", "6 months", "12 months")],
        mistakes={
            "Each of your windows is one month too long.": lambda: by_window((2, 7, 13)),
            "Your window includes the month that it forecasts.": lambda: by_window(lag=0),
            "That is the mean of the months' RMSEs. Pool the rows first.": (
                lambda: by_window(pooled=False)
            ),
        },
    ),
}
