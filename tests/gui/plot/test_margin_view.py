"""The margin view in the window and in figures."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from pytest import approx

from svmviz.cli import main
from svmviz.formats.options import Options
from svmviz.formats.scenes import scene_file
from svmviz.formats.source import open_source
from svmviz.gui.export.exporter import Exporter
from svmviz.gui.plot import legend
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Saved
from svmviz.scene.settings import configure
from svmviz.scene.table import with_axes
from svmviz.scene.view_state import OVERLAYS


@pytest.fixture
def table(user):
    user.load(catalog.build("breast-cancer"))
    return user


def buttons(user):
    return {
        name: each for name, each in user.window.toolbar.modes.buttons.items() if each.isVisible()
    }


def topmost(user):
    """The id and the place of a point that no other one covers."""
    placed = user.canvas.picture.placed
    row = placed.xy[:, 1].argmax()
    return placed.points.ids[row], placed.xy[row]


def test_only_a_model_of_many_features_offers_margin_and_slice(user):
    assert list(buttons(user)) == ["Plane", "Compare", "3-D"]
    assert not user.window.menus.actions["Slice"].isVisible()
    user.load(catalog.build("wine"))
    assert user.window.menus.actions["Slice"].isVisible()
    assert list(buttons(user)) == ["Margin", "Slice", "Compare", "3-D"]
    assert buttons(user)["Margin"].isChecked()
    user.press(buttons(user)["Slice"])
    assert user.settle().surface
    assert user.canvas.picture.placed is user.scene
    user.load(catalog.build("moons"))
    assert list(buttons(user)) == ["Plane", "Compare", "3-D"]


def test_the_points_follow_a_slider_and_stay_in_view(table):
    table.document.edit("C", lambda scene: configure.with_settings(scene, C=1000.0))
    values = table.fit.values
    assert np.array_equal(table.canvas.picture.placed.xy[:, 0], values)
    frame = table.canvas.port.frame
    assert frame.left < values.min() < values.max() < frame.right


def test_a_zoom_survives_a_slider_but_not_a_change_of_view(table):
    table.canvas.zoom(3)
    region = table.canvas.region
    table.document.edit("C", lambda scene: configure.with_settings(scene, C=5.0))
    table.settle()
    assert table.canvas.region == region
    table.area.set_mode("Slice")
    assert table.document.view.region is None


def test_adding_spraying_and_moving_are_refused_with_a_hint(table):
    scene, hints = table.scene, []
    table.document.messages.posted.connect(lambda message: hints.append(message.text))
    point_id, xy = topmost(table)
    empty = (2.0, xy[1])
    for tool, act in (
        ("Add", lambda: table.click(empty)),
        ("Add", lambda: table.drag(xy, empty)),
        ("Spray", lambda: table.click(empty)),
        ("Select", lambda: table.drag(xy, empty)),
        ("Select", lambda: table.key(Qt.Key.Key_Return)),
        ("Select", lambda: (table.click(xy), table.key(Qt.Key.Key_Left))),
    ):
        hints.clear()
        table.area.set_tool(tool)
        act()
        assert table.scene is scene
        assert any("Choose Slice" in hint for hint in hints)
    assert table.document.selection.tolist() == [point_id]


def test_tools_act_on_the_points_of_a_pair_where_they_are_drawn(user):
    user.load(catalog.build("wine"))
    user.area.focus_pair((1, 2))
    user.settle()
    point_id, xy = topmost(user)
    user.area.set_tool("Select")
    user.hover(xy)
    value = user.fit.values[user.scene.points.rows_of(np.array([point_id]))[0]]
    assert value == approx(xy[0])
    assert f"{abs(value):.3g}" in user.canvas.card.text()
    _, right, bottom, top = user.canvas.region
    user.drag((0.01, top - 0.05), (right - 0.01, bottom + 0.05))
    assert np.array_equal(user.document.selection, user.scene.points.ids[user.scene.places == 2])


def test_delete_removes_the_point_under_the_pointer_when_a_pair_is_shown(user):
    before = user.load(catalog.build("wine")).fit.scene.points
    user.area.focus_pair((1, 2))
    user.settle()
    point_id, xy = topmost(user)
    user.hover(xy)
    user.key(Qt.Key.Key_Delete)
    assert before.ids_missing_from(user.scene.points).tolist() == [point_id]


def test_a_lasso_and_a_relabelling_move_points_to_the_lane_of_their_new_class(user):
    user.load(catalog.build("wine"))
    user.area.set_tool("Lasso")
    left = user.canvas.region[0] + 0.01
    user.drag((left, 1.5), (1.3, 1.5), (1.3, 2.48), (left, 2.48))
    placed = user.canvas.picture.placed
    chosen = (placed.xy[:, 0] < 1.3) & (user.scene.places == 2)
    assert np.array_equal(user.document.selection, placed.points.ids[chosen])
    user.window.toolbar.chips.relabel(user.scene.classes[0].key)
    assert not np.rint(user.settle().margin.xy[chosen, 1]).any()


def test_no_point_moves_under_the_eraser(table):
    table.area.set_tool("Erase")
    point_id, xy = topmost(table)
    before = table.canvas.picture.margin
    table.drag(xy, release=False)
    table.qtbot.wait(300)
    assert point_id not in table.canvas.picture.placed.points.ids
    assert table.canvas.picture.margin is before
    table.release()
    assert np.array_equal(table.settle().margin.ids, table.scene.points.ids)


def test_each_pane_of_compare_has_its_own_places_and_a_figure_has_the_same(table):
    table.area.set_mode("Compare")
    table.settle()
    first, second = (pane.picture.placed.xy for pane in table.area.panes)
    assert not np.allclose(first[:, 0], second[:, 0], atol=0.1)
    content = Exporter(table.window, table.area, None).content()
    for pane in table.area.panes:
        assert np.array_equal(pane.picture.placed.xy[:, 0], pane.result.fit.values)
        assert content.margin(pane.index).xy == approx(pane.picture.placed.xy)


@pytest.mark.parametrize("mode", ["Margin", "Slice"])
def test_overlays_that_need_a_flat_model_are_left_out(table, mode):
    table.area.set_mode(mode)
    table.document.change_view(overlays=frozenset(OVERLAYS) - {"no-model", "no-legend"})
    table.settle()
    table.canvas.grab()
    picture = table.canvas.picture
    assert not picture.overlays & {"line", "ruler"}
    texts = " ".join(entry.text for entry in legend.entries(picture))
    assert "Your line" not in texts
    assert ("A slice" in texts) == (mode == "Slice")


def test_choosing_columns_to_draw_shows_the_slice(table):
    table.document.edit("Change columns", lambda scene: with_axes(scene, (3, 7)))
    assert table.area.mode == "Slice"
    assert open_source("wine", Options(features="1-5", x="1", y="2")).view.projection == "slice"


def test_a_saved_scene_keeps_its_projection(table):
    table.area.set_mode("Slice")
    saved = scene_file.decode(scene_file.encode(Saved(table.scene, table.document.view)))
    assert saved.view.projection == "slice"


def test_render_draws_the_margin_view_unless_it_is_asked_for_the_slice(qapp, tmp_path, capsys):
    def drawn(*words):
        assert main(["render", "wine", "-o", str(tmp_path / "f.png"), *words]) == 0
        return (tmp_path / "f.png").read_bytes()

    assert drawn() == drawn("--view", "margin") != drawn("--view", "slice")
    assert main(["render", "moons", "--view", "margin", "-o", str(tmp_path / "g.png")]) != 0
    assert "more than two features" in capsys.readouterr().err
