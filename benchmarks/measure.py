"""Timing and printing."""

import statistics
import time
from collections.abc import Callable


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def typical(job: Callable[[], object], budget: float = 0.6, most: int = 15) -> float:
    """The median of as many runs as fit in the budget, and of one at least."""
    times = [seconds(job)]
    while sum(times) < budget and len(times) < most:
        times.append(seconds(job))
    return statistics.median(times)


def in_turns(*jobs: Callable[[], object], rounds: int = 25) -> list[float]:
    """Each job's median, taken in turns so that all meet the same noise and free memory."""
    times = [[seconds(job) for job in jobs] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*times, strict=True)]


def ms(time_taken: float) -> str:
    return f"{1000 * time_taken:,.{1 if time_taken < 0.1 else 0}f} ms"


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    line(*columns)
    line(*["---"] * len(columns))


def line(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
