"""Names in and out of a spreadsheet's cells."""

import re

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*([eE][+-]?\d+)?)?")
_RESULT_NAME = re.compile(r"(alpha|f|slack)( \(.* vs .*\))?|set|predicted")


def as_cell(name: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    risky = name.lstrip()[:1] in ("=", "+", "-", "@") or name[:1] in ("\t", "\r")
    return "'" + name if risky and not _PLAIN.fullmatch(name) else name


def from_cell(cell: str) -> str:
    return cell[1:] if re.match(r"'[=+\-@]", cell) else cell


def count_results(names: list[str]) -> int:
    """How many of the last columns are those that svmviz's CSV export adds to a table's own."""
    added: list[str] = []
    for name in reversed(names[2:]):
        # An export has each name once, and starts at α. An f further left is the user's.
        if not _RESULT_NAME.fullmatch(name) or name in added or "alpha" in added:
            break
        added.append(name)
    kinds = {name.partition(" ")[0] for name in added}
    follows_class = bool(added) and names[-len(added) - 1] == "class"
    is_export = "f" in kinds and (follows_class or not kinds.isdisjoint({"slack", "predicted"}))
    return len(added) if is_export else 0
