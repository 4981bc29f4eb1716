"""What the picture shows of crowds, stars and labels, read back from its pixels."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.live import finished
from svmviz.analysis.records import Cursor, Role
from svmviz.analysis.requests import Request
from svmviz.gui.common.theme import LIGHT
from svmviz.gui.export.figure_files import export
from svmviz.gui.export.figures import FigureContent
from svmviz.gui.plot import legend
from svmviz.gui.plot.layers.markers import Crowding
from svmviz.gui.plot.layers.points import PointLayer
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.viewport import Viewport, frame_around, view_around
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.settings import configure
from svmviz.scene.styles import channels
from svmviz.scene.view_state import ViewState

pytestmark = pytest.mark.usefixtures("qapp")
SIDE = 600


def pictured(scene, *overlays, region=None):
    frame = frame_around(region or view_around(scene), scene, SIDE, SIDE)
    result = finished(fit_scene(scene, tol=1e-3), Request(scene, frame, LIGHT.paper))
    return Picture(scene, LIGHT, result, frozenset({"no-legend", *overlays})), Viewport(frame)


def painted(picture, viewport, exact=False):
    """Red, green and blue, by row and column."""
    image = QImage(SIDE, SIDE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        picture.paint(painter, viewport, exact)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(SIDE, SIDE, 4)
    return pixels[..., 2::-1].astype(int)


def two_squares(count, minority=0.25):
    """Blue on the left and orange on the right, each with a share of the other class."""
    random = np.random.default_rng(3)
    xy = random.uniform(0, 1, (count, 2))
    right = np.arange(count) % 2 == 1
    xy[right, 0] += 3
    keys = right ^ (random.random(count) < minority)
    scene = edits.add_points(Scene(), xy, keys.astype(int))
    return configure.with_settings(scene, kernel="linear")


def warmth(colours):
    """Red less blue, which rises in step with the share of orange."""
    return colours[..., 0] - colours[..., 2]


def all_of_class(picture, key):
    """The same model and stars, with every point in one class's colour."""
    points = picture.scene.points.relabelled(slice(None), key)
    return replace(picture, scene=replace(picture.scene, points=points), layer=PointLayer())


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("count", [3000, 40_000])
def test_colour_shows_each_class_share_where_points_overlap(count, exact):
    picture, viewport = pictured(two_squares(count))
    mixed, blue, orange = (
        warmth(painted(each, viewport, exact))
        for each in (picture, all_of_class(picture, 0), all_of_class(picture, 1))
    )
    for left, share in ((0, 0.25), (3, 0.75)):
        corners = viewport.pixels(np.array([[left + 0.05, 0.95], [left + 0.95, 0.05]]))
        (x0, y0), (x1, y1) = corners.astype(int)
        shown = (mixed - blue)[y0:y1, x0:x1].sum() / (orange - blue)[y0:y1, x0:x1].sum()
        assert shown == pytest.approx(share, abs=0.05)


def test_support_vectors_darken_a_crowd_and_keep_its_hue():
    picture, viewport = pictured(catalog.build("two-lines", 30_000, 1.0))
    with_stars = painted(picture, viewport)
    without = painted(replace(picture, overlays=picture.overlays | {"no-stars"}), viewport)
    darker = with_stars.sum(axis=2) < 0.9 * without.sum(axis=2)
    assert darker.sum() > 1000
    hues = [warmth(each[darker]) / each[darker].sum(axis=1) for each in (with_stars, without)]
    assert np.median(np.abs(hues[0] - hues[1])) < 0.02


def test_an_edited_crowd_looks_as_if_it_were_drawn_afresh():
    picture, viewport = pictured(catalog.build("two-lines", 20_000))
    last = painted(picture, viewport)
    for edit in (
        lambda scene: edits.add_points(scene, np.array([[3.0, -2.0], [1e6, 0.0]]), 1),
        lambda scene: edits.move_points(scene, np.arange(50), scene.xy[:50] + 1.5),
        lambda scene: edits.remove_points(scene, np.arange(20, 900)),
    ):
        picture.scene = edit(picture.scene)
        patched = painted(picture, viewport)
        assert np.abs(patched - painted(replace(picture, layer=PointLayer()), viewport)).max() <= 1
        assert (patched != last).any()
        last = patched


def test_zooming_into_a_crowd_brings_back_its_marks():
    scene = catalog.build("two-lines", 20_000)
    picture, whole = pictured(scene)
    close = Viewport(frame_around((0, 0.3, 0, 0.3), scene, SIDE, SIDE))
    assert picture.crowding(whole).dense
    assert not picture.crowding(close).dense


def test_the_svg_of_the_largest_scene_is_small(tmp_path):
    scene = configure.with_settings(catalog.build("two-lines", 250_000), kernel="linear")
    export(FigureContent(scene, LIGHT), tmp_path / "all.svg")
    assert (tmp_path / "all.svg").stat().st_size < 10e6


def test_the_boundary_lies_on_top_of_every_mark():
    picture, viewport = pictured(catalog.build("moons", 200, 0.5))
    colours = painted(picture, viewport)
    x, y = viewport.pixels(np.concatenate(picture.result.surface.boundary)).astype(int).T
    inside = (np.minimum(x, y) > 2) & (np.maximum(x, y) < SIDE - 2)
    assert np.abs(colours[y[inside], x[inside]] - channels(LIGHT.ink)).max() < 60


def test_without_stars_a_support_vector_is_a_plain_point():
    picture, _ = pictured(catalog.build("two-lines"))
    labels = picture.scene.points.labels
    assert (picture.marked().labels != labels).any()
    picture.overlays |= {"no-stars"}
    assert (picture.marked().labels == labels).all()


def test_marks_shrink_with_the_crowd_and_with_the_pane():
    def size(count, side):
        return Crowding.of(count, LIGHT, QRectF(0, 0, side, side)).size

    assert size(20, 600) > size(200, 600) > size(2000, 600)
    assert size(10, 1000) > size(10, 600) > size(10, 300)


@pytest.mark.parametrize("step", range(1, 6))
def test_the_numbers_and_letters_of_a_solver_step_do_not_collide(step):
    scene = catalog.build("two-lines", 16)
    viewport = Viewport(frame_around(view_around(scene), scene, SIDE, SIDE))
    fit, report = SceneSteps(scene).at(Cursor(step=step), 1.0)
    result = finished(fit, Request(scene, viewport.frame, LIGHT.paper), steps=report)
    picture = Picture(scene, LIGHT, result, frozenset({"numbers"}))
    labels = picture.labels(viewport, picture.crowding(viewport))
    placed = labels.letters + labels.numbers
    assert len(placed) == 18
    for one, other in combinations(placed, 2):
        assert np.hypot(*(one.middle - other.middle)) >= one.radius + other.radius
    rings = np.full(16, 9)
    rings[list(report.update.rows)] = 16
    for label in placed:
        to_points = np.hypot(*(viewport.pixels(scene.xy) - label.middle).T)
        assert (to_points >= rings + label.radius).all()


def test_all_panes_of_compare_draw_the_same_stars_large(user):
    scene = catalog.build("moons")
    others = tuple(replace(scene.settings, C=cost) for cost in (100.0,))
    user.document.load(Saved(replace(scene, compare_settings=others), ViewState(view="compare")))
    user.settle()
    pictures = [pane.picture for pane in user.area.panes]
    alone = [replace(each, raised_limit=Role.BOUND).raised_role for each in pictures]
    assert alone == [Role.FREE, Role.BOUND]
    assert [each.raised_role for each in pictures] == [Role.FREE, Role.FREE]


@pytest.mark.parametrize(("kernel", "stars"), [("linear", 1), ("rbf", 0)])
def test_the_legend_of_a_dense_figure_has_only_the_stars_that_are_drawn(
    kernel, stars, tmp_path, monkeypatch
):
    painted_entries = []
    monkeypatch.setattr(legend, "paint", lambda _, __, shown, ___: painted_entries.extend(shown))
    scene = configure.with_settings(catalog.build("two-lines", 12_000), kernel=kernel, gamma=5.0)
    export(FigureContent(scene, LIGHT), tmp_path / "dense.png")
    marks = [entry.mark for entry in painted_entries if not entry.is_class]
    assert marks.count(legend.DARK_DOT) == 1
    assert sum(mark >= 0 for mark in marks) == stars


def test_the_windows_legend_turns_from_dots_to_stars_on_zooming_in(user):
    def has_dot():
        user.settle()
        return any(entry.mark == legend.DARK_DOT for entry in user.area.footer.entries)

    user.load(configure.with_settings(catalog.build("two-lines", 12_000), kernel="linear"))
    assert has_dot()
    user.document.show_region((0, 0.3, 0, 0.3))
    assert not has_dot()
