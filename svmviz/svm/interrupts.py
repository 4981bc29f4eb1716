"""Stopping long work, wherever it has got to.

Every long loop calls `check()` a few times in each tenth of a second. Whoever starts the work says,
with `stop_when`, what should end it. The functions in between need not pass anything along.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

_conditions: ContextVar[tuple["_Condition", ...]] = ContextVar("conditions", default=())


class InterruptError(Exception):
    """Leaves the work, on its way up to the `stop_when` block whose condition was met."""


class _Condition:
    def __init__(self, is_met: Callable[[], bool]) -> None:
        self.is_met = is_met
        self.error: InterruptError | None = None

    @property
    def interrupted(self) -> bool:
        """Whether the block was left before its end."""
        return self.error is not None


def check() -> None:
    """Raise if the work of this thread should end."""
    for condition in _conditions.get():
        if condition.is_met():
            condition.error = InterruptError()
            raise condition.error


@contextmanager
def stop_when(is_met: Callable[[], bool]) -> Iterator[_Condition]:
    """Leave the block at the first `check()` at which `is_met()`. Blocks can be nested."""
    condition = _Condition(is_met)
    token = _conditions.set((*_conditions.get(), condition))
    try:
        yield condition
    except InterruptError as error:
        if error is not condition.error:
            raise  # It is meant for an outer block.
        # The traceback leads back to the condition. That circle would keep the stopped work's
        # arrays alive until the garbage collector next runs.
        error.__traceback__ = None
    finally:
        _conditions.reset(token)


def stop_after(seconds: float) -> AbstractContextManager[_Condition]:
    deadline = time.perf_counter() + seconds
    return stop_when(lambda: time.perf_counter() > deadline)
