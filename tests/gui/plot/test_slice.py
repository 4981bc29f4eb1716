"""The slice in the window: what it passes through, how its points fade, and the note above it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from svmviz.analysis import live
from svmviz.analysis.records import Frame
from svmviz.gui.common.theme import LIGHT
from svmviz.gui.plot import legend
from svmviz.gui.plot.layers import markers
from svmviz.gui.plot.layers.points import PointLayer, paint_for_figure
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.viewport import Viewport
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.table import with_table


def table(kind="c-svc"):
    labels = np.arange(60) % 2
    values = np.random.default_rng(0).normal(size=(60, 9)) + labels[:, None]
    values[-2:, 0] = np.nan
    columns = tuple(Column(f"<b>measurement number {k}") for k in range(9))
    empty = configure.with_settings(Scene(label_name="species", notes=("A note.",)), type=kind)
    return with_table(empty, columns, values, labels, Choice(tuple(range(9))))


def show_slice(user, scene):
    user.load(scene)
    user.document.change_view(projection="slice")
    user.settle()
    return user.window.data_bar.picker


def legend_text(user):
    user.settle()
    return " ".join(entry.text for entry in legend.entries(user.canvas.picture))


def test_a_slice_moves_to_the_selected_row_from_a_warm_start_and_can_be_undone(user, monkeypatch):
    picker = show_slice(user, table())
    assert "A slice through the mean" in legend_text(user)
    starts, fit_scene = [], live.fit_scene
    monkeypatch.setattr(live, "fit_scene", lambda *args: starts.append(args[1]) or fit_scene(*args))
    user.document.select(np.array([7]))
    user.choose(picker.through, "selected")
    assert "A slice through row 8" in legend_text(user)
    assert picker.through.currentText() == "Through row 8"
    assert user.fit.decide(user.scene.xy[[7]]) == pytest.approx(user.fit.values[7])
    assert None not in starts
    user.document.undo()
    assert "A slice through the mean" in legend_text(user)
    assert picker.through.currentText() == "Through the mean"


def test_with_no_point_selected_the_slice_stays_where_it_is(user):
    picker = show_slice(user, table())
    before = user.scene
    user.choose(picker.through, "selected")
    assert user.scene is before
    assert picker.through.currentText() == "Through the mean"


def test_the_margin_view_has_no_pickers_and_is_not_called_a_slice(user):
    picker = show_slice(user, table())
    assert picker.isVisible()
    user.area.set_mode("Margin")
    assert "slice" not in legend_text(user)
    assert not picker.isVisible()
    assert not markers.fade_of(user.canvas.picture.marked().labels).any()


def test_a_regression_offers_its_features_across_and_only_its_target_upward(user):
    across, up = show_slice(user, table("svr")).columns
    assert (across.count(), up.count()) == (8, 1)


def test_the_note_is_one_line_with_the_label_the_features_and_the_skipped_rows(user):
    user.load(table())
    note = user.window.data_bar.note
    user.wait(lambda: note.fontMetrics().horizontalAdvance(note.text()) < note.width())
    for mode in ("Margin", "Slice"):  # The slice's pickers leave it less room.
        user.area.set_mode(mode)
        user.settle()
        assert "Predicts species from <b>measurement number 0" in note.text()
        assert "2 rows skipped" in note.text()
    assert "&lt;b&gt;measurement number 8" in note.toolTip()
    assert "A note." in note.toolTip()


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("figure", [False, True])
def test_a_point_far_from_the_slice_is_fainter(qapp, figure, dense):
    values = np.array([[-1.0, 0, 0], [0, 1, 3], [1, -1, -3], [0, 0, 0]])
    columns = Column("a"), Column("b"), Column("c")
    scene = with_table(Scene(), columns, values, np.zeros(4, int), Choice((0, 1, 2)), (0, 1))
    viewport = Viewport(Frame(-2, 2, -2, 2, 200, 200))
    crowding = markers.Crowding(1.0, 1.0, overlapping=dense, dense=dense)
    marked = Picture(scene, LIGHT).marked()
    image = QImage(200, 200, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        if figure:
            paint_for_figure(painter, viewport, marked, crowding, LIGHT)
        else:
            PointLayer().paint(painter, viewport, marked, crowding, LIGHT, moving=False)
    near, far = image.pixelColor(50, 100).alphaF(), image.pixelColor(100, 50).alphaF()
    assert 0.2 < far < near / 2
