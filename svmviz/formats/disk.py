"""Reading within a limit, and writing so that a failure leaves the old file whole."""

import hashlib
import os
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

from svmviz.errors import InputError
from svmviz.scene.lessons.lesson import LESSON_SUFFIX

MAX_BYTES = 200_000_000
SCENE_SUFFIX = ".svmviz"


class FileChangedError(InputError):
    """A file no longer holds what was last read from it or written to it."""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def has_changed(path: Path, digest: str | None) -> bool:
    """Whether writing to `path` could destroy content other than that with this digest.

    Times cannot tell: a sync program may keep them across a change, or set them without one.
    """
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() != digest
    except FileNotFoundError:
        return False
    except OSError:
        return True


def is_same_file(first: Path, second: Path) -> bool:
    """Names cannot tell: on macOS and Windows, Data.csv and data.csv are usually one file."""
    try:
        return first.samefile(second)
    except OSError:  # One of them does not exist.
        return False


def is_scene(path: Path) -> bool:
    return path.suffix.lower() == SCENE_SUFFIX


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == LESSON_SUFFIX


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


def _move(scratch: Path, target: Path) -> None:
    """Windows refuses while a virus scanner or a sync program has either file open."""
    for _ in range(20 if os.name == "nt" else 0):
        with suppress(PermissionError):
            scratch.replace(target)
            return
        time.sleep(0.05)
    scratch.replace(target)


def write_bytes(path: Path, data: bytes) -> None:
    """A scratch file takes the place of `path` once it is written and on the disk."""
    try:
        target = Path(os.path.realpath(path))
        scratch = target.parent / f".svmviz-{uuid.uuid4().hex[:12]}"
        try:
            with scratch.open("xb") as file:
                if target.exists():
                    target.open("ab").close()  # A read-only file is meant to stay as it is.
                    shutil.copymode(target, scratch)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _move(scratch, target)
        finally:
            with suppress(OSError):
                scratch.unlink()
    except OSError as error:
        raise InputError(f"Cannot save {path.name or path}: {error.strerror or error}.") from error


def write(path: Path, data: bytes) -> str:
    """Write the file, and return its digest."""
    write_bytes(path, data)
    return digest_of(data)


def write_if_unchanged(path: Path, data: bytes, digest: str | None) -> str:
    """Write, unless the file holds something other than what `digest` describes."""
    if has_changed(path, digest):
        raise FileChangedError(f"{path.name} has changed on disk.")
    return write(path, data)
