"""A single file packed with gzip, bzip2 or xz."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable

from svmviz.formats.tables.readers.content import Content, reporting_damage

_OPENERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    # The digit is the block size. "1AY&SY" starts the first block.
    **{b"BZh%d1AY&SY" % digit: bz2.open for digit in range(1, 10)},
}


def matches(content: Content) -> bool:
    return content.data.startswith(tuple(_OPENERS))


def read(content: Content) -> dict[str, bytes]:
    opener = next(each for start, each in _OPENERS.items() if content.data.startswith(start))
    with reporting_damage("compressed file"), opener(io.BytesIO(content.data)) as stream:
        return {"": content.allowance.unpack(stream)}
