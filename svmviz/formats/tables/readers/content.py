"""What the reader of a format is given, and the guards that all readers share."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from svmviz.errors import InputError
from svmviz.formats.disk import MAX_BYTES
from svmviz.formats.tables.text.delimited import decode

# Enough to get past a long opening comment, and little enough to search at once.
_HEAD_BYTES = 200_000
_UNPACKING_STEP = 1_000_000


class LimitError(InputError):
    """The file as a whole is too large, so none of its other parts is tried."""


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Allowance:
    """The unpacked bytes that a file may still use, shared by everything packed inside it."""

    def __init__(self) -> None:
        self.left = MAX_BYTES

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise LimitError(
                f"The file unpacks to more than the limit of {MAX_BYTES // 1_000_000} MB."
            )

    def unpack(self, stream: Stream) -> bytes:
        """Read in steps, because the size that a packed file declares may be wrong."""
        pieces = []
        for piece in iter(lambda: stream.read(_UNPACKING_STEP), b""):
            self.spend(len(piece))
            pieces.append(piece)
        return b"".join(pieces)


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True)
class Content:
    data: bytes
    encoding: str | None = None
    allowance: Allowance = field(default_factory=Allowance)

    @cached_property
    def head(self) -> str:
        """The ASCII characters at the start, which are the same in any encoding, even UTF-16."""
        text = self.data[:_HEAD_BYTES].decode("ascii", "ignore").replace("\0", "")
        return _with_plain_line_ends(text)

    @cached_property
    def text(self) -> str:
        return _with_plain_line_ends(decode(self.data, self.encoding).removeprefix("\ufeff"))


@contextmanager
def reporting_damage(what: str) -> Iterator[None]:
    """The libraries raise dozens of kinds of error on a damaged file. The user gets one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine's Rust code is not an Exception.
        raise InputError(f"The {what} is damaged or cut short.") from error
