"""Names in and out of a spreadsheet's cells."""

import re

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*([eE][+-]?\d+)?)?")


def as_cell(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    risky = name.lstrip()[:1] in ("=", "+", "-", "@") or name[:1] in ("\t", "\r")
    return "'" + name if risky and not _PLAIN.fullmatch(name) else name


def from_cell(cell: str) -> str:
    return cell[1:] if re.match(r"'[=+\-@]", cell) else cell
