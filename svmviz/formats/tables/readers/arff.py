"""Weka's ARFF, and KEEL's edition of it.

It is parsed here because scipy and liac-arff both refuse weights and comments after a row.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from svmviz.errors import InputError
from svmviz.formats.tables.cells import MISSING, is_number
from svmviz.formats.tables.readers.content import Content
from svmviz.formats.tables.records import Cells, Kind, Records, check_size

# A quoted value, a comment, a brace or comma, a bare value, or a quote that is never closed
_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{},]|[^\s{},%'"][^\s{},%]*|['"]""")
_ROW_START = re.compile(r"(?m)^[^\S\n]*[^\s%@]")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_MISSING = ("?", "<null>")  # The second is KEEL's.

# The parts of a Java date pattern, in which ARFF declares its dates, as strptime writes them
_DATE_PARTS = {
    "yyyy": "%Y",
    "yy": "%y",
    "y": "%Y",
    "MMMM": "%B",
    "MMM": "%b",
    "MM": "%m",
    "M": "%m",
    "dd": "%d",
    "d": "%d",
    "D": "%j",
    "EEEE": "%A",
    "E": "%a",
    "H": "%H",
    "h": "%I",
    "m": "%M",
    "s": "%S",
    "S": "%f",
    "a": "%p",
    "Z": "%z",
    "X": "%z",
    "z": "%z",
}

Lines = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind
    categories: tuple[str, ...] = ()
    date_format: str | None = None  # None stands for ISO 8601.

    def value(self, token: str) -> float | str | datetime | None:
        """Raises ValueError if the token is not of this attribute's kind."""
        if token in _MISSING:
            return None
        text = _unquoted(token)
        if self.kind == "number":
            return float(text)
        if self.kind != "date":
            return text
        if self.date_format is None:
            moment = datetime.fromisoformat(text)
        else:
            with_offset = re.sub(r"(UTC|GMT)$", "Z", text) if "%z" in self.date_format else text
            moment = datetime.strptime(with_offset, self.date_format)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment

    def zeros(self, count: int) -> Cells:
        """What the sparse form leaves out: Weka stores every kind of value as a number."""
        if self.kind == "number":
            return np.zeros(count)
        if self.kind == "date":
            return np.full(count, datetime(1970, 1, 1), object)
        return np.full(count, self.categories[0] if self.categories else None, object)


def matches(content: Content) -> bool:
    declaration = r"(?im)^[ \t]*@(relation|attribute)[ \t]"
    return "@" in content.head and bool(re.search(declaration, content.head))


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _lines(text: str) -> Lines:
    """The number and the tokens of each line that is neither blank nor a comment."""
    for number, line in enumerate(text.split("\n"), 1):
        tokens = _TOKEN.findall(line)
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if "'" in tokens or '"' in tokens:
            raise InputError(f"Line {number} opens a quotation and does not close it.")
        if tokens:
            yield number, tokens


def _values(tokens: list[str]) -> list[str]:
    """Commas or spaces part the values. Between commas, bare words make up one value."""
    if "," not in tokens:
        return tokens
    groups: list[list[str]] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    if not groups[-1]:
        groups.pop()
    return [" ".join(group) or "?" for group in groups]


def _date_format(java_pattern: str) -> str:
    def translated(part: re.Match[str]) -> str:
        if part[0].startswith("'"):
            return part[0].strip("'")
        return _DATE_PARTS.get(part[0]) or _DATE_PARTS.get(part[0][0], part[0])

    return re.sub(r"'[^']*'|([A-Za-z])\1*", translated, java_pattern)


def _attribute(number: int, tokens: list[str]) -> _Attribute:
    if len(tokens) < 3:
        raise InputError(f"Line {number} does not give an attribute's name and type.")
    name = _unquoted(tokens[1])
    declared = tokens[2].lower()
    if declared == "{":
        listed = _values([token for token in tokens[3:] if token != "}"])
        return _Attribute(name, "category", tuple(map(_unquoted, listed)))
    if declared.startswith(("numeric", "real", "integer")):  # KEEL adds a range: real[0,1].
        return _Attribute(name, "number")
    if declared == "string":
        return _Attribute(name, "text")
    if declared == "date":
        pattern = " ".join(map(_unquoted, tokens[3:]))
        return _Attribute(name, "date", date_format=_date_format(pattern) or None)
    raise InputError(f"Line {number} declares the type {tokens[2]}, which cannot be a column.")


def _header(lines: Lines) -> tuple[list[_Attribute], int | None]:
    """Reads up to @data. The label is KEEL's output, or else a last attribute of categories."""
    attributes = []
    output = None
    for number, tokens in lines:
        keyword = tokens[0].lower()
        if keyword == "@attribute":
            attributes.append(_attribute(number, tokens))
        elif keyword in ("@output", "@outputs") and len(tokens) > 1:
            output = _unquoted(tokens[1])
        elif keyword == "@data":
            break
    else:
        raise InputError("The ARFF file has no @data line.")
    if not attributes:
        raise InputError("The ARFF file declares no attributes.")
    names = [attribute.name for attribute in attributes]
    if output in names:
        return attributes, names.index(output)
    return attributes, len(names) - 1 if attributes[-1].kind == "category" else None


def _without_weight(number: int, tokens: list[str]) -> tuple[list[str], float]:
    """A row may end in its weight, such as {2}."""
    if len(tokens) <= 3 or tokens[-3] != "{" or tokens[-1] != "}":
        return tokens, 1.0
    try:
        weight = float(tokens[-2])
    except ValueError:
        raise InputError(f"Line {number} has a weight that is not a number.") from None
    return tokens[:-4] if tokens[-4] == "," else tokens[:-3], weight


def _cells(number: int, tokens: list[str], width: int) -> dict[int, str]:
    """A row's tokens by column. The sparse form is {index value, index value}."""
    if tokens[0] != "{":
        values = _values(tokens)
        if len(values) != width:
            raise InputError(
                f"Line {number} has {len(values)} values, but there are {width} attributes."
            )
        return dict(enumerate(values))
    parts = [token for token in tokens[1:-1] if token != ","]
    indices = parts[::2]
    are_columns = all(re.fullmatch(r"\d{1,9}", index) and int(index) < width for index in indices)
    if tokens[-1] != "}" or len(parts) % 2 or not are_columns:
        raise InputError(
            f"Line {number} is not a list of pairs of an index below {width} and a value."
        )
    return dict(zip(map(int, indices), parts[1::2], strict=True))


def _orders(attributes: list[_Attribute], label: int | None) -> dict[int, tuple[str, ...]]:
    """Classes and numbers sort as in any other file, so that 1 is positive in {1, -1} too."""
    orders = {}
    for k, attribute in enumerate(attributes):
        categories = attribute.categories
        if k != label and not all(map(is_number, categories)):
            orders[k] = categories
        elif MISSING.intersection(categories):  # Only its declaration makes NA a class.
            orders[k] = tuple(sorted(categories))
    return orders


def read(content: Content) -> dict[str, Records]:
    text = content.text
    lines = _lines(text)
    attributes, label = _header(lines)
    room = sum(1 for _ in _ROW_START.finditer(text))
    check_size(room, len(attributes))
    columns = [attribute.zeros(room) for attribute in attributes]
    numbers: list[int] = []
    weighted = 0
    for row, (number, all_tokens) in enumerate(lines):
        if all_tokens[0].startswith("@"):
            raise InputError(f"Line {number} has a declaration after @data.")
        tokens, weight = _without_weight(number, all_tokens)
        if weight != 1:
            weighted += 1
        for place, token in _cells(number, tokens, len(attributes)).items():
            attribute = attributes[place]
            try:
                columns[place][row] = attribute.value(token)
            except (ValueError, OverflowError, re.error):
                raise InputError(
                    f"Line {number} has {token} for {attribute.name}, "
                    f"which is not a {attribute.kind} as declared."
                ) from None
        numbers.append(number)
    notes = []
    if weighted:
        rows = "1 row" if weighted == 1 else f"{weighted:,} rows"
        notes.append(f"The file gives a weight to {rows}. Weights are not used: each counts once.")
    records = Records(
        [column[: len(numbers)] for column in columns],
        [attribute.name for attribute in attributes],
        np.array(numbers, int),
        label,
        kinds={k: attribute.kind for k, attribute in enumerate(attributes)},
        orders=_orders(attributes, label),
        notes=notes,
        decimal=".",
    )
    return {"": records}
