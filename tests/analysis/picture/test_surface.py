import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import geometry, view3d
from svmviz.analysis.picture.grid import on_grid
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.records import Frame
from svmviz.analysis.scoring.summary import line_equation, linear_form
from svmviz.scene import edits
from tests.support import built, fit_of, kernel_matrix, scene_of

FRAME = Frame(-6, 7, -4, 8, 520, 480)


@pytest.mark.parametrize(
    ("kernel", "gamma", "close"),
    [
        ("rbf", 0.01, 1e-9),
        ("rbf", 1, 1e-9),
        ("rbf", 50, 1e-9),
        ("linear", 1, 1e-9),
        ("poly", 0.3, 1e-7),
        ("sigmoid", 0.1, 2e-3),
        ("sigmoid", 5, 2e-3),
    ],
)
def test_the_grid_equals_the_kernel_sum(kernel, gamma, close):
    scene = built("two-lines", 3000, kernel=kernel, gamma=gamma, coef0=0.5)
    machine = fit_scene(scene).machine
    xs, ys = np.linspace(-6, 7, 300), np.linspace(8, -4, 310)
    places = np.column_stack([xs[::7], ys[:300:7]])
    expected = (
        kernel_matrix(scene.settings, places, scene.xy) @ machine.coefficients
        + machine.function.intercept
    )
    assert on_grid(machine.function, xs, ys).diagonal()[::7] == approx(
        expected.astype(float), abs=close
    )


@pytest.mark.parametrize("sharp", [True, False])
def test_contours_lie_on_their_levels(sharp):
    fit = fit_scene(built("two-lines"))
    drawn = surface(fit, FRAME, "#ffffff", sharp)
    assert drawn.tint.shape == ((480, 520) if sharp else (300, 300))
    for contour, level in zip(drawn.contours, (0, -1, 1), strict=True):
        assert fit.decide(np.concatenate(contour.lines)) == approx(level, abs=2e-3)


def test_vertical_contours():
    fit = fit_of([(1, 0), (1, 3)], [(5, 0), (5, 3)], C=100)
    for contour, x in zip(surface(fit, FRAME, "#ffffff").contours, (3, 1, 5), strict=True):
        assert np.concatenate(contour.lines)[:, 0] == approx(x)
    assert line_equation(*linear_form(fit)) == "x₁ = 3"


def test_a_flat_function_has_no_contours():
    assert surface(fit_of([(1, 0)], [(0, 0), (3, 0)], C=1e3), FRAME, "#ffffff").contours == ()


def test_the_cost_depends_on_pixels_only():
    fit = fit_of([(20, 20000)], [(60, 140000)])
    for reach in (1e-3, 1e5, 1e12):
        assert surface(
            fit, Frame(-reach, reach, -reach, reach, 200, 100), "#ffffff"
        ).tint.shape == (100, 200)


def test_twelve_strips_keep_their_colours_when_one_goes():
    scene, frame = (
        scene_of(*([(3 * k, 0)] for k in range(12)), C=10),
        Frame(-1.5, 34.5, -1, 1, 720, 40),
    )

    def hues(scene):
        drawn = surface(fit_scene(scene), frame, "#000000")
        pixels = drawn.tint[10, (np.arange(12) * 2 + 1) * drawn.tint.shape[1] // 24]
        channels = pixels[:, None] >> np.array([16, 8, 0]) & 255
        return channels / channels.sum(axis=1, keepdims=True), np.unique(
            np.concatenate(drawn.contours[0].lines)[:, 0].round(1)
        )

    before, borders = hues(scene)
    assert len(np.unique(before.round(2), axis=0)) == 12
    assert borders == approx(np.arange(1.5, 32, 3))
    after, borders = hues(edits.remove_class(scene, 4))
    assert np.delete(after, 4, 0) == approx(np.delete(before, 4, 0), abs=0.03)
    assert 12 in borders and 10.5 not in borders


def test_a_regression_draws_its_curve_and_tube_in_the_datas_units():
    fit = fit_scene(built("sine"))
    curve, tube = surface(fit, Frame(0, 9, -2, 2, 400, 300), "#ffffff").contours
    assert curve.lines[0][:, 1] == approx(np.sin(curve.lines[0][:, 0]), abs=0.25)
    assert tube.lines[0][:, 1] - fit.decide(tube.lines[0]) == approx(0.3 * fit.scene.spread[1])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_slack_segments_end_on_the_margin(kernel):
    fit = fit_scene(built("two-lines", kernel=kernel))
    ends = geometry.slack_segments(fit).segments[:, 1]
    assert len(ends) >= 7
    assert np.abs(fit.decide(ends)) == approx(1, abs=0.02)


def test_a_learners_line_is_rated_beside_the_best():
    fit = fit_scene(built("five-points"))
    good = geometry.judge_line(fit.scene, np.array([[0, 1.5], [1, 2.5]]))
    assert (good.errors, good.width) == (0, approx(0.5 * 2**0.5))
    assert geometry.judge_line(fit.scene, np.array([[0, 1.0], [1, 1]])).errors == 1
    assert geometry.widest_margin(fit) == approx(2**0.5)
    assert geometry.ruler(fit, FRAME).width == approx(2**0.5)


@pytest.mark.parametrize("name", view3d.MAPS)
def test_the_lifted_plane_separates_the_circles(name):
    fit = fit_scene(built("circles"))
    lifted = view3d.lift(fit, name)
    sides = (lifted.places - lifted.planes[0][1][0]) @ lifted.normal > 0
    assert (sides == fit.scene.places).all() and "no errors" in lifted.caption
    assert (lifted.strokes[0].line - lifted.planes[0][1][0]) @ lifted.normal == approx(0, abs=0.01)
