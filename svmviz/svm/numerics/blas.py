"""Keeping BLAS to one thread in a process that we did not start, such as a notebook's kernel."""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[object]:
    """We share matrix products between the cores ourselves, and BLAS's threads would contend."""
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit
