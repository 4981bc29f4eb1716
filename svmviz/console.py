"""The command line's output: text that can be read anywhere, and a message if it is lost."""

import codecs
import errno
import io
import os
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from svmviz.errors import InputError

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
_PLAIN_SIGNS = {"−": "-", "≤": "<=", "≥": ">=", "‖": "||", "∞": "inf"}


class ReaderGoneError(Exception):
    """The program that reads our output, such as `head`, has all that it wants."""


def _spelled(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith("GREEK SMALL LETTER"):
        return name.split()[-1].lower()
    return _PLAIN_SIGNS.get(character, "?")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(map(_spelled, lacking)), error.end


def set_encodings() -> None:
    """Files and pipes get UTF-8. A terminal keeps its encoding, and gets "nu" if that lacks ν."""
    codecs.register_error("spell-out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="spell-out")


def write(text: str, end: str = "\n") -> None:
    """Print to standard output. It is flushed now, while a failure can still be reported."""
    if sys.stdout is None:
        raise InputError("Cannot write to standard output: it is closed.")
    try:
        print(text, end=end, flush=True)
    except OSError as error:
        # Python flushes once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in _CLOSED_PIPE:
            raise ReaderGoneError from error
        raise InputError(f"Cannot write to standard output: {error.strerror}.") from error


@contextmanager
def progress(title: str) -> Iterator[Callable[[float], object]]:
    """A bar on a terminal, there from the start. Call the result with the share that is done."""
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
    # A Windows program without a console has no stream at all.
    hidden = sys.stderr is None or not sys.stderr.isatty()
    with tqdm(
        desc=title, total=1, bar_format=layout, miniters=0, disable=hidden, leave=False
    ) as bar:
        yield lambda share: bar.update(share - bar.n)
