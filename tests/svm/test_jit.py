"""The cache of compiled code never breaks a start, and mends itself."""

import errno
import os

import pytest
from numba.core import caching

from svmviz.svm.numerics import jit


def double(x):
    return x + x


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "_CACHE", str(tmp_path))


def start(x=1.5):
    """Use the function as a new process would, and tell whether it came from the cache."""
    function = jit.compiled(double)
    assert function(x) == 2 * x
    return bool(function.stats.cache_hits)


def full_disk(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: bytes(len(data)),
    "partly zeroed": lambda data: data[:200] + bytes(600) + data[800:],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_file_is_written_anew(tmp_path, pattern, damage):
    start()
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert not start()
    assert start()


@pytest.mark.parametrize("step", ["_save_index", "_save_data"])
def test_a_full_disk_costs_only_the_cache(monkeypatch, step):
    with monkeypatch.context() as patch:
        patch.setattr(caching.IndexDataCacheFile, step, full_disk)
        assert not start()
    assert not start()
    assert start()


def test_a_half_written_entry_never_gives_the_code_for_other_types(tmp_path, monkeypatch):
    start(1)
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    with monkeypatch.context() as patch:
        patch.setattr(caching.IndexDataCacheFile, "_save_data", full_disk)
        start(1.5)
    assert not start(1.5)
