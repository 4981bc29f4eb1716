"""How the inner loops are compiled, and cached on disk."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, serialize
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])


def _cache_folder() -> str:
    # numba notices an edit only in the file of the cached function, not in the helpers that it
    # calls. A folder for each state of all the compiled files cannot go stale.
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    stamp = zlib.crc32(b"".join(text for text in sources if b"@compiled" in text))
    return str(user_cache_path("svmviz", appauthor=False) / f"compiled-{stamp:08x}")


_CACHE = numba.config.CACHE_DIR or _cache_folder()


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """One function's cache files. A damaged one counts as missing, so numba writes it anew."""

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # Unpickling damaged bytes can raise almost anything.
            return {}

    def save(self, key: object, data: object) -> None:
        entry = serialize.dumps((key, data))
        super().save(key, (zlib.crc32(entry), entry))

    def load(self, key: object) -> Any:
        try:
            checksum, entry = super().load(key)
            if zlib.crc32(entry) != checksum:  # Damaged machine code would crash the process.
                return None
            saved_key, data = pickle.loads(entry)
        except Exception:  # There is no such entry, or it is damaged.
            return None
        # numba writes the index before the data. If the disk fills in between, the index may
        # name an old file with the code for other argument types.
        return data if saved_key == key else None


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """numba's cache, except that trouble with the disk costs only the time to compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: object, data: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, data)


def _compile(function: Function, liberties: set[str], nogil: bool = False) -> Function:
    dispatcher = numba.njit(nogil=nogil, fastmath=liberties, error_model="numpy")(function)
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE
    with suppress(RuntimeError):  # No folder is writable: compile at every start.
        dispatcher._cache = _Cache(function)  # as `enable_caching` does with numba's own class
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
