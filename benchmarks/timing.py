"""How the benchmarks time a call and print a table."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

BUDGET_SECONDS = 1.0


def best_seconds(call: Callable[..., Any], *arguments: Any) -> float:
    """Return the quickest of as many runs as fit in the budget: at least one, at most twenty."""
    times: list[float] = []
    while sum(times) < BUDGET_SECONDS and len(times) < 20:
        start = perf_counter()
        call(*arguments)
        times.append(perf_counter() - start)
    return min(times)


def print_row(cells: Sequence[Any], header: bool = False) -> None:
    """Print one line of a Markdown table, at once, since the next may take minutes."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if header:
        print("|---" * len(cells) + "|")
