"""Each number that a user can set: its symbol, its wording, and the values that it may take.

The panel, the command line, lessons and the worked solution all read this table. A new parameter
is an entry here, and a field with a default in `Settings`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

from svmviz.errors import InputError

SMALLEST_C = 1e-30
_SMALLEST_NU = 1e-30  # ν-SVC divides by a margin that shrinks with ν, and that must not overflow.
_LONGEST_FLOAT = 1023  # bits. No float holds a larger whole number.


@dataclass(frozen=True)
class Limit:
    """What the solver can take."""

    subject: str  # how a message names the number
    holds: Callable[[float], bool]
    wording: str

    def check(self, value: object) -> None:
        if isinstance(value, int) and value.bit_length() > _LONGEST_FLOAT:
            raise InputError(f"{self.subject} must be {self.wording}, not so large a number.")
        if not isinstance(value, Real) or not self.holds(float(value)):
            raise InputError(f"{self.subject} must be {self.wording}, not {value}.")


@dataclass(frozen=True)
class Parameter:
    symbol: str
    latex: str
    meaning: str
    limit: Limit
    slider: tuple[float, float]  # `scene/settings/scales.py` suits some of these to the data
    typed: tuple[float, float]  # the wider range that may be typed in the window
    ends: tuple[str, str] = ("", "")  # what the slider's two ends do
    logarithmic: bool = False  # Such a parameter can also be swept.
    whole: bool = False


def _not_negative(subject: str) -> Limit:
    return Limit(subject, lambda value: 0 <= value < math.inf, "0 or above")


# In the order in which the panel shows them.
PARAMETERS = {
    "C": Parameter(
        "C",
        "C",
        "The cost of each unit of slack",
        Limit(
            "C",
            lambda value: SMALLEST_C <= value <= 1e30 or value == math.inf,
            "from 1e-30 to 1e30, or inf",
        ),
        slider=(1e-3, 1e6),
        typed=(1e-9, 1e9),
        ends=("wide margin", "few errors"),
        logarithmic=True,
    ),
    "nu": Parameter(
        "ν",
        r"\nu",
        "At least this share of the points are support vectors, and at most this share have slack",
        Limit("ν", lambda value: _SMALLEST_NU <= value <= 1, "from 1e-30 to 1"),
        slider=(0.01, 1.0),
        typed=(1e-6, 1.0),
        ends=("few support vectors", "many"),
    ),
    "epsilon": Parameter(
        "ε",
        r"\varepsilon",
        "Errors up to ε are free. When standardized, ε counts in standard deviations of y",
        _not_negative("ε"),
        slider=(0.0, 2.0),
        typed=(0.0, 1e9),
        ends=("narrow tube", "wide tube"),
    ),
    "gamma": Parameter(
        "γ",
        r"\gamma",
        "How quickly a point's influence changes with distance",
        _not_negative("γ"),
        slider=(1e-3, 1e3),
        typed=(1e-9, 1e9),
        ends=("smooth", "wiggly"),
        logarithmic=True,
    ),
    "degree": Parameter(
        "d",
        "d",
        "The polynomial's degree",
        Limit(
            "The degree",
            lambda value: 0 <= value <= 100 and value == int(value),
            "a whole number up to 100",
        ),
        slider=(1, 6),
        typed=(1, 100),
        ends=("straight", "high degree"),
        whole=True,
    ),
    "coef0": Parameter(
        "r",
        "r",
        "The constant inside the kernel, called coef0 in LIBSVM",
        Limit("coef0", math.isfinite, "a finite number"),
        slider=(-3.0, 3.0),
        typed=(-1e6, 1e6),
    ),
}

TOLERANCE = Limit("The tolerance", lambda value: 0 < value < math.inf, "above 0")
STEP_LIMIT = Limit(
    "The step limit",
    lambda value: 0 <= value < 1e18 and value == int(value),
    "a whole number, 0 or above",
)
CLASS_WEIGHT = Limit("A class weight", lambda value: 1e-12 <= value <= 1e12, "from 1e-12 to 1e12")
