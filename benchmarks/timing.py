"""How the benchmarks time a call and print a table."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any


def best_seconds(call: Callable[..., Any], *arguments: Any, budget: float = 1.0) -> float:
    """Return the quickest run. Another starts, up to twenty, until `budget` seconds are spent."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 20:
        start = perf_counter()
        call(*arguments)
        times.append(perf_counter() - start)
    return min(times)


def print_row(cells: Sequence[Any], header: bool = False) -> None:
    """Print one line of a Markdown table, at once, since the next may take minutes."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if header:
        print("|---" * len(cells) + "|")
