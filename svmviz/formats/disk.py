"""Reading within a limit, and writing so that a failure leaves the old file whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from svmviz.errors import InputError

MAX_BYTES = 200_000_000


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        size = path.stat().st_size  # A pipe has none.
        with path.open("rb") as file:
            data = b"" if size > limit else file.read(size or limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read the file: {error.strerror}.") from error
    if max(size, len(data)) > limit:
        raise InputError(f"The file is larger than the limit of {limit // 1_000_000:,} MB.")
    return data


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once it is written and on the disk."""
    try:
        target = Path(os.path.realpath(path))
        scratch = target.parent / f".svmviz-{uuid.uuid4().hex[:12]}"
        if target.exists():
            target.open("ab").close()  # A read-only file is meant to stay as it is.
        scratch.touch()
        try:
            yield scratch
            with scratch.open("ab") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot save {path.name or path}: {error.strerror or error}.") from error


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
