"""How the inner loops are compiled, and cached on disk."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> str:
    # numba notices an edit only in the file of the cached function, not in the helpers that it
    # calls. A folder for each state of all the compiled files cannot go stale.
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    stamp = zlib.crc32(b"".join(text for text in sources if b"@compiled" in text))
    return str(user_cache_path("svmviz", appauthor=False) / f"compiled-{stamp:08x}")


_CACHE = numba.config.CACHE_DIR or _cache_folder()


def _compile(function: Function, liberties: set[str], nogil: bool = False) -> Function:
    dispatcher = numba.njit(nogil=nogil, fastmath=liberties, error_model="numpy")(function)
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE
    with suppress(RuntimeError):  # No folder is writable: compile at every start.
        dispatcher.enable_caching()
    numba.config.CACHE_DIR = theirs
    return cast(Function, dispatcher)


def compiled(function: Function) -> Function:
    """Compile with fused multiply-adds. Full `fastmath` would assume that C is finite."""
    return _compile(function, {"contract"})


def compiled_long(function: Function) -> Function:
    """Compile a loop that lets other threads run. A short one would lose more by handing over."""
    return _compile(function, {"contract"}, nogil=True)


def compiled_sum(function: Function) -> Function:
    """Compile a sum that may be added up in any order, which lets it vectorise."""
    return _compile(function, {"contract", "reassoc"})
