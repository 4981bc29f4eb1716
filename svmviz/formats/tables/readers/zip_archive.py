"""Zip archives. Workbooks and NumPy's .npz files are zip archives too."""

import io
import zipfile

from svmviz.errors import InputError
from svmviz.formats.tables.readers.content import Content, reporting_damage

_ENCRYPTED_FLAG = 0x1


def matches(content: Content) -> bool:
    return content.data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def member_names(content: Content) -> list[str]:
    """Empty if the content is no zip archive."""
    if not matches(content):
        return []
    with reporting_damage("workbook or zip archive"):
        return zipfile.ZipFile(io.BytesIO(content.data)).namelist()


def _is_users_file(entry: zipfile.ZipInfo) -> bool:
    """macOS adds a hidden companion to each file that it packs."""
    name = entry.filename.rpartition("/")[2]
    return not entry.is_dir() and not name.startswith("._") and name != ".DS_Store"


def read(content: Content) -> dict[str, bytes]:
    members = {}
    with reporting_damage("workbook or zip archive"):
        archive = zipfile.ZipFile(io.BytesIO(content.data))
        entries = list(filter(_is_users_file, archive.infolist()))
        # zipfile never returns more of a member than the size declared for it.
        content.allowance.spend(sum(entry.file_size for entry in entries))
        for entry in entries:
            if entry.flag_bits & _ENCRYPTED_FLAG:
                raise InputError("The archive has a password. Unpack it first.")
            with archive.open(entry) as stream:
                members[entry.filename] = stream.read(entry.file_size)
    return members
