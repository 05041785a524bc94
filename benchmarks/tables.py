"""Time `read_table` and `assess` on made-up tables of 20 columns, with default settings."""

import csv
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import helpers as hp
from benchmarks.timing import best_seconds, print_row


def made_up(rows: int) -> pd.DataFrame:
    """Return 19 inputs (numbers with gaps, categories and a date) and a numeric target."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, 14)).round(4)).add_prefix("x")
    y = table.x0 + table.x1 * table.x2 + rng.normal(size=rows)
    table = table.mask(rng.random(table.shape) < 0.03)
    for labels in (2, 5, 12, 100):
        table[f"one of {labels}"] = [f"label {k}" for k in rng.integers(labels, size=rows)]
    day = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(1000, size=rows), "D")
    return table.assign(day=day, y=y)


def kinds_of_table(rows: int) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """Yield a name, a table of 20 columns, and the arguments with which it is saved."""
    rng, mixed = np.random.default_rng(0), made_up(rows)
    whole = pd.DataFrame(rng.integers(3650, size=(rows, 20))).add_prefix("x")
    days = (whole * 86_400).astype("datetime64[s]")
    yield "Numbers, categories, dates and gaps", mixed, {}
    yield "The same, with every cell quoted", mixed, {"quoting": csv.QUOTE_ALL}
    yield "The same, with decimal commas", mixed, {"sep": ";", "decimal": ","}
    yield "Floats of 17 digits", whole + rng.random(whole.shape), {}
    yield "Whole numbers", whole, {}
    yield "Text", "café no. " + whole.astype(str), {}
    yield "Dates, as 2024-01-31", days, {}
    yield "Dates, as 31/01/2024", days, {"date_format": "%d/%m/%Y"}


def time_reading(path: Path) -> None:
    print_row(
        ["100,000 rows of", "`read_table` (s)", "`pandas.read_csv` (s)", "Ratio"], header=True
    )
    for kind, table, form in kinds_of_table(100_000):
        table.to_csv(path, index=False, **form)
        marks = {name: form[name] for name in ("sep", "decimal") if name in form}
        ours = best_seconds(hp.read_table, path)
        theirs = best_seconds(partial(pd.read_csv, **marks), path)
        print_row([kind, f"{ours:.2g}", f"{theirs:.2g}", f"{ours / theirs:.1f}"])


def main() -> None:
    with TemporaryDirectory() as folder:
        time_reading(Path(folder, "table.csv"))
    print()
    print_row(["Work", "Rows", "Seconds"], header=True)
    table = made_up(10_000)
    exposure = np.random.default_rng(1).uniform(0.1, 1, len(table))
    counts = np.random.default_rng(2).poisson(exposure * np.exp(table.y / 4))
    weighted = table.assign(y=counts, x13=exposure)
    calls = {
        "regression": partial(hp.assess, table),
        "counts with exposure": partial(hp.assess, weighted, weights="x13"),
    }
    for count in (2, 4, 10):
        labelled = table.assign(y=pd.qcut(table.y, count).astype(str))
        calls[f"{count} classes"] = partial(hp.assess, labelled)
    for kind, call in calls.items():
        print_row([f"`assess`, {kind}", "10,000", f"{best_seconds(call, 'y'):.0f}"])


if __name__ == "__main__":
    main()
