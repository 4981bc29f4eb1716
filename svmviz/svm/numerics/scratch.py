"""Working memory that one fit hands on to the next. Fresh pages cost a small fit a fifth more."""

from collections import deque

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.numerics.threads import CORES

_MOST_KEPT = 1300**2  # numbers in a buffer that is handed on, 14 MB
_SPARE = 256  # rows by which a square in such a buffer may grow
_unused: deque[Floats] = deque(maxlen=2 * CORES)


class Scratch:
    """A square array of changing size, with arbitrary contents. It seldom outgrows `largest`."""

    def __init__(self, largest: int) -> None:
        self._largest = largest
        self._buffer: Floats | None = None

    def square(self, size: int) -> Floats:
        """The same size again gives the same memory."""
        if self._buffer is None:
            try:
                self._buffer = _unused.pop()
            except IndexError:
                self._buffer = np.empty(0)
        if len(self._buffer) < size * size:
            # Memory costs time only when it is first written. So a large buffer takes its full
            # size at once, rather than be replaced by fresh memory each time that it grows.
            room = (size + _SPARE) ** 2
            self._buffer = np.empty(room if room <= _MOST_KEPT else max(size, self._largest) ** 2)
        return self._buffer[: size * size].reshape(size, size)

    def release(self) -> None:
        if self._buffer is not None and len(self._buffer) <= _MOST_KEPT:
            _unused.append(self._buffer)
        self._buffer = None
