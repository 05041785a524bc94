"""Time `read_table` and `assess` on made-up tables of 20 mixed columns, with default settings."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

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


def main() -> None:
    print_row(["Work", "Rows", "Seconds"], header=True)
    with TemporaryDirectory() as folder:
        made_up(100_000).to_csv(path := Path(folder, "table.csv"), index=False)
        for name, read in (("`read_table`", hp.read_table), ("`pandas.read_csv`", pd.read_csv)):
            print_row([name, "100,000", f"{best_seconds(read, path):.2g}"])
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
