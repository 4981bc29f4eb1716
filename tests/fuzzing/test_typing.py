"""Whatever is typed as a formula, a map, a number or a caption gives a message or works."""

import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from svmviz import numerals
from svmviz.analysis.checking.typed import read_numbers
from svmviz.errors import FormulaError, InputError
from svmviz.formats.exports.figure_options import FigureOptions, Size, parse_limits, parse_size
from svmviz.formats.exports.typed_formulas import typed_outline
from svmviz.scene.lessons.captions import Latex, parts_of
from svmviz.scene.settings import configure
from svmviz.scene.view_state import ViewState
from svmviz.svm.kernels.typed.parser import parse_kernel, parse_map
from tests.fuzzing.effort import tries
from tests.fuzzing.using import use
from tests.support import scene_of

SCENE = scene_of([(0, 0), (1, 0.5), (-2, 1)], [(2, 2), (0.5, 3), (1, -1)])
CONSTANTS = ["0", "1", "2", ".5", "100", "pi", "1e-320", "1e-150", "1e150", "1e308"]
PATTERNS = [
    *("{}+{}", "{}-{}", "{}*{}", "{}/{}", "({})({})", "({})^({})", "min({},{})", "max({},{})"),
    *("-{}", "({})²", "({})⁻¹", "({})^0", "({})^100", "√({})", "exp({})", "exp(-{})", "log({})"),
    *("abs({})", "tanh({})", "cos({})"),
]
FORMULA_PIECES = [*"()[]+-−*/^,. ²⁻‖|√γπ₁_e09xyz", "dot", "dist", "x1", "z1", "min(", "1e308", "**"]
NUMBER_PIECES = [*"0159.,/-−+eE%$€' ’()٣²½∞_;x\0\n", "000", "inf", "nan", "e308", "mm", "9" * 400]
CAPTION_PIECES = [*"$$$\\{}^_& x1<\n", r"\frac", r"\sqrt", r"\left(", r"\right)", r"\begin{matrix}"]


def texts(pieces):
    return st.text(max_size=20) | st.lists(st.sampled_from(pieces), max_size=12).map("".join)


def formulas(names):
    """Mostly well formed, so that they reach what lies behind the parser."""

    def combined(parts):
        return st.builds(str.format, st.sampled_from(PATTERNS), parts, parts)

    leaves = st.sampled_from(names) | st.sampled_from(CONSTANTS)
    return st.recursive(leaves, combined, max_leaves=8)


@tries(200)
@given(texts(FORMULA_PIECES), st.sampled_from([parse_kernel, parse_map]))
def test_any_text_is_a_formula_or_a_mistake_with_a_place(text, parse):
    try:
        parse(text)
    except FormulaError as error:
        assert 0 <= error.start <= error.stop <= len(text)


@pytest.mark.usefixtures("qapp")
@tries(40)
@given(formulas(["dot", "dist", "gamma", "(x1*z1)", "(x2+z2)"]), st.sampled_from([1.0, math.inf]))
def test_any_kernel_is_refused_or_can_be_used(text, cost):
    try:
        scene = configure.with_settings(SCENE, kernel="formula", formula=text, C=cost)
    except InputError:
        return
    use(scene, ViewState())


@pytest.mark.usefixtures("qapp")
@tries(20)
@given(st.tuples(*[formulas(["x1", "x2"])] * 3).map(", ".join))
@example(".5, x1*x2*tanh(1e-150), -1e-150")
def test_any_feature_map_is_refused_or_can_be_used(text):
    try:
        view = ViewState("lift", feature_map=text)
    except InputError:
        return
    use(SCENE, view)


@tries(300)
@given(texts(NUMBER_PIECES), st.booleans())
@example("inf/inf", False)
@example("1" + " " * 1_000_000 + "x", False)  # It must not take quadratic time.
def test_any_text_is_a_number_or_gets_a_message(text, whole):
    with suppress(InputError):
        value = numerals.parse(text, whole)
        assert not math.isnan(value)
        assert numerals.parse(numerals.exact(value)) == value


@tries(100)
@given(st.lists(texts(NUMBER_PIECES), min_size=2, max_size=2), st.sampled_from(",; x"))
@example(["9" * 5000, "9" * 5000 + "!"], "x")
def test_any_text_is_a_pair_of_numbers_or_gets_a_message(halves, separator):
    text = separator.join(halves)
    with suppress(InputError):
        typed = read_numbers("w", text, 2)
        assert np.isfinite([typed.low, typed.high]).all()
    with suppress(InputError):
        low, high = parse_limits(text)
        assert -math.inf < low < high < math.inf
    with suppress(InputError):
        assert min(FigureOptions(parse_size(text)).page(Size(800, 600)).pixels) > 0


@tries(50)
@given(texts(CAPTION_PIECES))
def test_any_caption_keeps_its_text_and_its_formulas_are_typeset_or_left_alone(text):
    caption = f"${text}$"
    parts = parts_of(caption)
    shown = "".join(part.source if isinstance(part, Latex) else part for part in parts)
    assert shown.replace("\\", "") == caption.replace("\\", "")
    for part in parts:
        if isinstance(part, Latex) and typed_outline(part.latex):
            assert typed_outline(part.latex).width > 0
