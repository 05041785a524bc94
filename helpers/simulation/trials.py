"""Many seeded trials of one experiment."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from helpers.resampling.parallel import run_tasks
from helpers.validation import check_count


def run_trials(
    trial: Callable[[np.random.Generator], Any], trials: int, seed: int, n_jobs: int | None
) -> list[Any]:
    """Give each trial a generator of its own, so that its result depends on nothing else."""
    check_count("trials", trials, 1)
    check_count("seed", seed, 0)
    streams = ((np.random.default_rng(s),) for s in np.random.SeedSequence(seed).spawn(trials))
    return run_tasks(trial, streams, trials, n_jobs)


def simulate(
    trial: Callable[[np.random.Generator], Any],
    trials: int,
    *,
    seed: int = 0,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Run an experiment many times, over all cores if it is long, and gather the results.

    Parameters
    ----------
    trial : function
        ``trial(rng)`` returns a dict of results, or a list of such dicts.
    trials : int
        Raising it adds trials, and leaves the earlier ones as they were.
    seed, n_jobs
        As in `compare`.

    Returns
    -------
    pandas.DataFrame
        One row for each dict, indexed by trial.

    Examples
    --------
    >>> means = hp.simulate(lambda rng: {"mean": rng.normal(size=25).mean()}, 1000)
    >>> round(float(means["mean"].std()), 1)
    0.2
    """
    rows: list[dict[str, Any]] = []
    numbers = []
    for number, result in enumerate(run_trials(trial, trials, seed, n_jobs)):
        records = result if isinstance(result, list) else [result]
        if not all(isinstance(record, dict | pd.Series) for record in records):
            raise ValueError("A trial must return a dict of results, or a list of such dicts.")
        rows += map(dict, records)
        numbers += [number] * len(records)
    return pd.DataFrame(rows, pd.Index(numbers, name="trial"))
