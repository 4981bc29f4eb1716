"""Tar archives, as found inside a .tar.gz file."""

import io
import tarfile

from svmviz.formats.tables.readers.content import Content, reporting_damage

_SIGNATURE_PLACE = 257


def matches(content: Content) -> bool:
    return content.data.startswith((b"ustar\0", b"ustar  \0"), _SIGNATURE_PLACE)


def read(content: Content) -> dict[str, bytes]:
    members = {}
    file = io.BytesIO(content.data)
    with reporting_damage("tar archive"), tarfile.open(fileobj=file, mode="r:") as archive:
        for entry in archive:
            stream = archive.extractfile(entry) if entry.isfile() else None
            if stream is not None:
                members[entry.name] = content.allowance.unpack(stream)
    return members
