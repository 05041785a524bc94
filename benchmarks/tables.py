"""Time `read_table` and `assess` on made-up tables: ``python -m benchmarks.tables``."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

import helpers as hp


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


def report(work: str, function: Callable[..., Any], *args: Any, **options: Any) -> None:
    start = process_time()
    function(*args, **options)
    print(f"{work}: {process_time() - start:.1f} s of CPU", flush=True)


def main() -> None:
    with TemporaryDirectory() as folder:
        for rows in (10_000, 100_000):
            made_up(rows).to_csv(path := Path(folder, "table.csv"), index=False)
            report(f"read_table, {rows:,} rows", hp.read_table, path)
    table = made_up(10_000)
    exposure = np.random.default_rng(1).uniform(0.1, 1, len(table))
    counts = np.random.default_rng(2).poisson(exposure * np.exp(table.y / 4))
    report("assess, regression", hp.assess, table, "y", n_jobs=1)
    weighted = table.assign(y=counts, x13=exposure)
    report("assess, counts with exposure", hp.assess, weighted, "y", weights="x13", n_jobs=1)
    for count in (2, 4, 10):
        labelled = table.assign(y=pd.qcut(table.y, count).astype(str))
        report(f"assess, {count} classes", hp.assess, labelled, "y", n_jobs=1)


if __name__ == "__main__":
    main()
