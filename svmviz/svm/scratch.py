"""Working memory that one fit hands on to the next. Fresh pages cost a small fit a fifth more."""

from collections import deque

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.threads import CORES

_SPARE = 256  # rows by which a square may grow before it needs a new buffer
_MOST_KEPT = 1300**2  # numbers in a buffer that is handed on, 14 MB
_unused: deque[Floats] = deque(maxlen=2 * CORES)


class Scratch:
    """A square array of changing size, with arbitrary contents."""

    def __init__(self) -> None:
        self._buffer: Floats | None = None

    def square(self, size: int) -> Floats:
        """The same size again gives the same memory."""
        if self._buffer is None:
            try:
                self._buffer = _unused.pop()
            except IndexError:
                self._buffer = np.empty(0)
        if len(self._buffer) < size * size:
            self._buffer = np.empty((size + _SPARE) ** 2)
        return self._buffer[: size * size].reshape(size, size)

    def release(self) -> None:
        if self._buffer is not None and len(self._buffer) <= _MOST_KEPT:
            _unused.append(self._buffer)
        self._buffer = None
