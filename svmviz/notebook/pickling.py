"""Scenes as bytes, for our own child processes. A file is never read this way."""

import io
import pickle
from dataclasses import fields, is_dataclass
from typing import Any


def _rebuilt(kind: type, values: dict[str, Any]) -> object:
    return kind(**values)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A record's cached properties stay behind. They are large, and some hold functions."""
        if not is_dataclass(value) or isinstance(value, type):
            return NotImplemented
        values = {each.name: getattr(value, each.name) for each in fields(value) if each.init}
        return _rebuilt, (type(value), values)


def dumps(value: object) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()
