"""Python's keywords as the command line's options, which the command line's own parser reads."""

import argparse
import csv
import difflib
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, NoReturn

import numpy as np

from svmviz import render_arguments, source_arguments
from svmviz.errors import InputError
from svmviz.numerals import exact

_VIEW_KEYWORDS = ("view", "overlay", "probability")  # of a figure's, those that suit the window
_LISTS = ("features", "exclude", "xlim", "ylim", "point")
_FLAG = re.compile(r"(?<![\w-])(?:argument )?--?([A-Za-z][\w-]*)( svr| one-class)?")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)

    def by_keyword(self) -> dict[str, argparse.Action]:
        return {_keyword(action.option_strings[0]): action for action in self._actions}


def _keyword(flag: str) -> str:
    return flag.lstrip("-").replace("-", "_")


@cache
def _parser() -> _Parser:
    parser = _Parser(add_help=False, allow_abbrev=False)
    source_arguments.add_to(parser)
    render_arguments.add_to(parser)
    parser.add_argument("--point", action="append", default=[])
    return parser


@cache
def _keywords_of(call: str) -> frozenset[str]:
    shared = _Parser(add_help=False)
    source_arguments.add_to(shared)
    own = {
        "plot": _parser().by_keyword().keys() - {"point"},
        "explain": {"point"},
        "show": set(_VIEW_KEYWORDS),
    }
    return frozenset({*shared.by_keyword(), *own[call]})


def check_names(call: str, names: Iterable[str]) -> None:
    """A wrong keyword is a TypeError, as it is for any function."""
    known = _keywords_of(call)
    for name in names:
        if name in known:
            continue
        by_lower_case = {each.lower(): each for each in known}
        close = difflib.get_close_matches(name.lower(), by_lower_case, 1)
        hint = f"Its keywords are: {', '.join(sorted(known))}."
        if name in _parser().by_keyword():
            hint = f"It belongs to {'explain' if name == 'point' else 'plot'}()."
        elif close:
            hint = f"Did you mean {by_lower_case[close[0]]!r}?"
        raise TypeError(f"{call}() got an unexpected keyword argument {name!r}. {hint}")


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, float | np.floating) and np.isfinite(value):
        return exact(float(value))
    return str(value)


def _one_value(name: str, value: Any) -> str:
    if not _is_list(value):
        return _text(value)
    if name == "size":
        return "x".join(map(_text, value))
    if name not in _LISTS:
        raise InputError(f"{name}= takes one value, not a {type(value).__name__}.")
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(map(_text, value))
    return line.getvalue()


def _repeats(name: str, value: Any) -> list[Any]:
    """One value for each time that the command line would give the option."""
    if name == "class_weight" and isinstance(value, Mapping):
        return [f"{_text(label)}={_text(weight)}" for label, weight in value.items()]
    if not _is_list(value):
        return [value]
    is_several_points = name == "point" and all(map(_is_list, value))
    return list(value) if is_several_points or name in ("overlay", "class_weight") else [value]


def _words(name: str, value: Any, action: argparse.Action) -> list[str]:
    flag, *opposite = action.option_strings
    if action.nargs != 0:
        return [f"{flag}={_one_value(name, each)}" for each in _repeats(name, value)]
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name}= takes True or False, not {value!r}.")
    return [flag] if value else opposite


def parse(keywords: Mapping[str, Any]) -> argparse.Namespace:
    """None leaves an option at its default."""
    actions = _parser().by_keyword()
    words = []
    for name, value in keywords.items():
        if value is not None:
            words += _words(name, value, actions[name])
    return _parser().parse_args(words)


def _as_keyword(flag: re.Match[str]) -> str:
    name = _keyword(flag[1])
    if name not in _parser().by_keyword():
        return flag[0]
    if flag[2]:
        return f'{name}="{flag[2].strip()}"'
    return name if flag[0].startswith("argument") else f"{name}="


@contextmanager
def naming_keywords() -> Iterator[None]:
    """A message that was written for the command line says test_share=, and not --test-share."""
    try:
        yield
    except InputError as error:
        raise InputError(_FLAG.sub(_as_keyword, str(error)), error.remedy) from None
