"""Sharing compiled work between cores. numba's own `parallel=True` is unsafe beside threads."""

import math
import os
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from itertools import chain

from svmviz.svm import interrupts


def _available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # Linux can confine a process to some of the cores.
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


_MOST_CORES = 8  # More would gain little on sums this short, and crowd out other programs.
CORES = min(_MOST_CORES, _available_cores())
_WORTH_A_THREAD = 2_000_000  # arithmetic operations, roughly
_WORK_BETWEEN_CHECKS = 250_000_000  # operations on each core, some 20 ms, after which Stop is heard
_ALIGNMENT = 256  # Compiled loops are fastest on whole blocks of this many points.


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool a process: a forked child inherits the parent's pool but not its threads."""
    return ThreadPoolExecutor(max(1, CORES - 1), thread_name_prefix=f"svmviz-sum-{process}")


def share_range(task: Callable[[int, int], None], count: int, work_each: int) -> None:
    """Call task(start, stop) on pieces of range(count), in parallel if that pays."""
    cores = min(CORES, count * work_each // _WORTH_A_THREAD, count // _ALIGNMENT)
    if cores < 2 and count * work_each <= _WORK_BETWEEN_CHECKS:
        task(0, count)
        return
    cores = max(cores, 1)
    size = min(math.ceil(count / cores), math.ceil(_WORK_BETWEEN_CHECKS / work_each))
    if size > _ALIGNMENT:
        size = math.ceil(size / _ALIGNMENT) * _ALIGNMENT
    spans = [(start, min(count, start + size)) for start in range(0, count, size)]
    for first in range(0, len(spans), cores):
        if first:
            interrupts.check()
        _run_side_by_side(task, spans[first : first + cores])


def _run_side_by_side(task: Callable[[int, int], None], spans: list[tuple[int, int]]) -> None:
    futures = [_pool(os.getpid()).submit(task, *span) for span in spans[1:]]
    try:
        task(*spans[0])
        for future, span in zip(futures, spans[1:], strict=True):
            if future.cancel():  # The pool is busy with another fit, so waiting would be slower.
                task(*span)
            else:
                future.result()
    except BaseException:
        _wait_for_those_begun(futures)
        raise


def _wait_for_those_begun(futures: list[Future[None]]) -> None:
    """Even after an error, no task may go on writing once the caller reads the results."""
    wait([future for future in futures if not future.cancel()])


def exhaust_together(runs: Iterable[Iterable[object]]) -> None:
    """Iterate each to its end, on all cores. An error or Ctrl-C ends them all."""
    waiting = iter(list(runs))
    failed = False

    def work() -> None:
        nonlocal failed
        try:
            for _ in chain.from_iterable(waiting):
                if failed:
                    return
        except BaseException:
            failed = True
            raise

    futures = [_pool(os.getpid()).submit(work) for _ in range(CORES - 1)]
    try:
        work()
        for future in futures:
            if not future.cancel():
                future.result()
    finally:
        failed = True
        _wait_for_those_begun(futures)
