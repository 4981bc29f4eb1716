"""Strategies that damage a file: its bytes, or the records that it holds."""

from copy import deepcopy
from math import inf, nan

from hypothesis import strategies as st

from svmviz.scene.view_state import OVERLAYS, TABS, VIEWS
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.kernels.feature_maps import MAP_KERNELS
from svmviz.svm.types.catalog import TYPES

WHOLE = [-2, -1, 0, 1, 2, 3, 4, 11, 12, 100, 2**31, 2**53 - 1, 2**63, 10**400]
REAL = [0.0, 0.5, -1.0, 5e-324, 1e-300, 1e-30, 1e-9, 1e9, 1e40, -1e40, 1e308, -1e308, inf, nan]
ODD_TEXTS = ["", " ", "nan", "inf", "-", ".", "\0", "a\nb", "<b>{0}%s", "$\\frac{$", "é" * 300]
NAMES = [*TYPES, *KERNELS, *MAP_KERNELS, *VIEWS, *TABS, *OVERLAYS]
OTHER_NAMES = ["number", "category", "date", "text", "pca", "moons", "five-points", "qp", "ovr"]
_BY_TYPE = {bool: [True, False], int: WHOLE, float: REAL, str: ODD_TEXTS + NAMES + OTHER_NAMES}
_ANY = [None, True, -1, 0, 1, 0.5, nan, "", "x", [], [0], [0, 1], [[]], {}, {"x": 0}]
_SYNTAX = [bytes([byte]) for byte in b"\"'[]{},:=.#\\\n\0\xff-e9"]
_LONG_SYNTAX = [b"[" * 2000, b'{"a":' * 2000, b"9" * 5000, b"\\ud800", b"\\u0000", b"NaN"]


def _children(node):
    if isinstance(node, dict):
        return list(node)
    return list(range(len(node))) if isinstance(node, list) else []


def _place(random, content):
    """A container and a key. A walk from the top keeps long lists from drawing every blow."""
    parent, key = content, random.choice(_children(content))
    while _children(parent[key]) and random.random() < 0.8:
        parent, key = parent[key], random.choice(_children(parent[key]))
    return parent, key


def _reshaped(random, items):
    return random.choice(
        [[], items[:1], items[:-1], items[::-1], items * 2, items[:1] * len(items)]
    )


def _damage(random, content, others):
    parent, key = _place(random, content)
    old, chance = parent[key], random.random()
    if chance < 0.1:
        del parent[key]
    elif chance < 0.25 or old is None:
        parent[key] = deepcopy(random.choice(_ANY))
    elif chance < 0.4 or isinstance(old, dict):
        # A record that is sound in itself, but belongs to another file.
        key, record = random.choice(list(random.choice(others).items()))
        content[key] = deepcopy(record)
    elif isinstance(old, list):
        parent[key] = deepcopy(_reshaped(random, old))
    else:  # A value of the right type gets past the first checks.
        parent[key] = random.choice(_BY_TYPE[type(old)])


@st.composite
def with_damaged_records(draw, contents):
    """One of the parsed files, with up to three of its values changed, removed or exchanged."""
    random = draw(st.randoms(use_true_random=True))
    content = deepcopy(random.choice(contents))
    for _ in range(random.choice([1, 1, 2, 3])):
        if content:
            _damage(random, content, contents)
    return content


@st.composite
def with_damaged_bytes(draw, files):
    data = draw(st.sampled_from(files))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        stop = start + draw(st.sampled_from([0, 1, 5, len(data)]))
        inserted = draw(st.binary(max_size=2) | st.sampled_from(_SYNTAX + _LONG_SYNTAX))
        data = data[:start] + inserted + data[stop:]
    return data
