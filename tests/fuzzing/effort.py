"""How long the fuzzing runs. SVMVIZ_FUZZ=50 tries fifty times as many inputs, and new ones."""

import os

from hypothesis import settings

_FACTOR = int(os.environ.get("SVMVIZ_FUZZ", "1"))


def tries(count):
    return settings(max_examples=count * _FACTOR, derandomize=_FACTOR == 1)
