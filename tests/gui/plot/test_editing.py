import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from pytest import approx

from svmviz.analysis.records import Role
from svmviz.gui.common import theme
from svmviz.gui.plot.layers.points import PointLayer
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.plot import Plot
from svmviz.gui.plot.trainer import Trainer
from svmviz.gui.window import Window
from svmviz.scene.datasets import catalog
from svmviz.scene.history import same_content
from svmviz.scene.scene import Saved
from svmviz.scene.settings import configure
from tests.gui.user import CTRL, LEFT, RIGHT, SHIFT
from tests.support import built, scene_of

Key = Qt.Key


def test_it_opens_trained_and_paints_each_side_in_its_classs_colour(user):
    assert user.window.status.status.text() == "Optimal"
    assert [figure.value for figure in user.window.result.statistics.summary.headline] == [
        "100%",
        "39",
        "0.435",
    ]
    blue, orange = user.colour((0.9, -0.6)), user.colour((-2.4, 2.3))
    assert blue.blue() > blue.red() + 15 and orange.red() > orange.blue() + 15
    line = user.settle().surface.contours[0].lines[0]
    assert user.colour(line[len(line) // 2]).lightness() < 130
    star = user.scene.xy[(user.fit.roles == Role.BOUND).nonzero()[0][-1]]
    assert user.colour(star).lightness() > 230  # the class's shape, in white inside the star


def test_the_two_buttons_and_the_chips_add_each_class(user):
    user.click((6, 0))
    user.click((-6, 2), RIGHT)
    user.press(user.window.toolbar.chips.chips[1])
    user.click((-6, 0))
    assert user.scene.points.labels[100:].tolist() == [0, 1, 1]
    assert user.scene.xy[100] == approx((6, 0), abs=0.02)
    assert user.fit.values[100] < 0 < user.fit.values[101]


def test_a_drag_retrains_before_the_release_and_undoes_in_one_step(user):
    before, row = user.scene, user.fit.model.support[0]
    user.drag(before.xy[row], (4, 0), (5, -1), (6, -2), release=False)
    assert user.fit.decide(np.array([[6.0, -2]]))[0] < -0.9
    user.release()
    assert len(user.document.work.history.past) == 1
    after = user.scene
    user.key(Key.Key_Z, CTRL)
    assert same_content(user.scene, before) and user.fit.machine.dual_objective == approx(12.606643)
    user.key(Key.Key_Z, CTRL | SHIFT)
    assert same_content(user.scene, after)


def test_escape_cancels_a_drag(user):
    before = user.scene
    user.drag(before.xy[0], (5, -1), release=False)
    user.key(Key.Key_Escape)
    user.release()
    assert user.scene is before and not user.document.work.history.past


def test_a_slider_retrains_while_it_moves(user):
    slider = user.window.model.parameters["C"].slider
    QTest.mousePress(slider, LEFT, pos=QPoint(20, 10))
    few = user.fit
    QTest.mouseMove(slider, QPoint(slider.width() * 3 // 4, 10))
    assert few.scene.settings.C < 0.01 and user.fit.scene.settings.C > 1000
    assert len(few.model.support) > len(user.fit.model.support)
    QTest.mouseRelease(slider, LEFT)
    assert len(user.document.work.history.past) == 1


@pytest.mark.parametrize("text", ["-1", "1e12", "abc"])
def test_a_bad_value_is_refused_beside_its_field(user, text):
    cost = user.window.model.parameters["C"]
    user.enter(cost.field, text)
    assert cost.complaint.isVisible() and user.scene.settings.C == 1
    user.enter(cost.field, "2,5")
    assert not cost.complaint.isVisible() and user.scene.settings.C == 2.5


def test_only_the_settings_that_matter_show(user):
    model = user.window.model
    for kernel, names in (("linear", ["C"]), ("poly", ["C", "gamma", "degree", "coef0"])):
        user.choose(model.kernel, kernel)
        assert [name for name, each in model.parameters.items() if each.isVisible()] == names
    user.choose(model.kernel, "sigmoid")
    user.settle()
    assert user.window.status.status.text() == "Local optimum" and not model.hard.isVisible()


def test_deleting_the_last_of_a_class_leaves_a_hint_and_no_surface(user):
    user.load(scene_of([(0, 0)], [(2, 2)]))
    user.click((0, 0))
    user.key(Key.Key_Delete)
    result = user.settle()
    assert result.surface is None and "second class" in result.notice.text
    assert user.colour((0, 2)).name() == user.window.theme.look.paper


def test_a_failed_hard_margin_offers_a_soft_one(user):
    user.load(built("xor", kernel="linear"))
    user.press(user.window.model.hard)
    banner = user.area.footer.banner
    assert len(user.fit.conflict) and banner.isVisible()
    user.press(banner.remedy)
    assert user.fit.model.verdict.status == "optimal" and not banner.isVisible()


def test_the_generator(user):
    bar = user.window.data_bar.generator
    user.enter(bar.count, "40")
    user.press(bar.resample)
    assert (user.scene.xy == catalog.build("two-lines", 40, seed=2).xy).all()
    user.enter(bar.count, "1")
    assert bar.complaint.isVisible() and len(user.scene.points) == 40


def test_spray_and_erase_are_one_step_each(user):
    user.key("s")
    user.drag((6, 0), (6.5, 0), (7, 0))
    sprayed = user.scene.xy[100:]
    assert len(sprayed) >= 4 and np.abs(sprayed - (6.5, 0)).max() < 1.3
    user.key("e")
    user.drag((5, 0), (8, 0))
    assert len(user.scene.points) == 100
    assert [step.name for step in user.document.work.history.past] == ["Spray", "Erase"]


def test_a_selection_is_moved_nudged_relabelled_copied_and_deleted(user):
    user.load(scene_of([(0, 0), (1, 0), (0, 4)], [(5, 5)]))
    user.key("v")
    user.drag((-0.5, -0.5), (1.5, 0.5))
    user.drag((0, 0), (0, 1))
    assert user.scene.xy[:3] == approx(np.array([(0, 1), (1, 1), (0, 4)]), abs=0.03)
    before = user.scene.xy[1, 0]
    user.key(Key.Key_Right)
    assert user.scene.xy[1, 0] > before
    user.key("2")
    assert user.scene.points.labels.tolist() == [1, 1, 0, 1]
    user.key(Key.Key_C, CTRL)
    user.key(Key.Key_V, CTRL)
    assert user.document.selection.tolist() == [4, 5] and user.scene.points.labels[4:].tolist() == [
        1,
        1,
    ]
    user.key("l")
    user.drag((-0.7, 3.5), (0, 5), (1, 3.5), (0.2, 3))
    user.key(Key.Key_Delete)
    assert user.scene.points.ids.tolist() == [0, 1, 3, 4, 5]


def test_snapping_gives_round_numbers(user):
    user.key("g")
    user.click((6.04, -1.03))
    assert user.scene.xy[-1].tolist() == [6, -1]


def test_a_problem_is_typed_straight_through(user):
    user.key(Key.Key_N, CTRL)
    table = user.tab("points")
    table.view.setFocus()
    table.view.setCurrentIndex(table.model.index(0, 1))
    for cell in ("1.5\t", "-0.25\t", "-1\t", "4\t", "2\t", "+1\n"):
        user.type(cell)
        user.settle()
    assert user.scene.xy.tolist() == [
        [1.5, -0.25],
        [4, 2],
    ] and user.scene.points.labels.tolist() == [0, 1]
    user.wait(lambda: table.model.index(1, 4).data() == "1")


def test_the_table_sorts_and_shares_its_selection_and_cells(user):
    user.load(built("five-points"))
    table = user.tab("points")
    table.view.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    table.view.setFocus()
    QTest.mouseClick(
        table.view.viewport(), LEFT, pos=table.view.visualRect(table.model.index(0, 1)).center()
    )
    assert user.document.selection.tolist() == [0]
    user.key(Key.Key_C, CTRL)
    assert QGuiApplication.clipboard().text().startswith("1\t3\t-1\t")
    QGuiApplication.clipboard().setText("-1\t5\n")
    user.key(Key.Key_V, CTRL)
    assert user.scene.xy[0].tolist() == [-1, 5]


def test_a_third_class_gets_regions_and_each_pair_its_margins(user):
    user.press(user.window.toolbar.chips.add)
    user.click((7, 0))
    assert len(user.fit.model.machines) == 3 and len(user.settle().surface.contours) == 1
    pair = user.window.result.pair
    pair.setFocus()
    user.key(Key.Key_Down)
    assert user.fit.machine.pair == (0, 1) and len(user.settle().surface.contours) == 3


def test_the_y_axis_widens_only_for_long_labels_and_then_comes_to_rest(qtbot):
    plot, moves = Plot(Picture(catalog.build("five-points"), theme.LIGHT)), []
    qtbot.addWidget(plot)
    plot.resize(480, 500)
    plot.show()
    plot.moved.connect(lambda: moves.append(plot.corner.x()))
    for reach in (2.1, 2.5, 0.01):  # The ticks come every 0.5, every 1, and every 0.002 or 0.005.
        plot.show_region((-reach, reach, -reach, reach))
        QGuiApplication.processEvents()
    assert len(moves) == 3 and moves[0] == moves[1] < moves[2]


def test_the_surface_fills_the_view_after_pan_and_zoom(user):
    user.load(scene_of([(20, 20000)], [(60, 140000)]))
    user.document.change_view(equal_axes=True)
    user.drag((30000, 50000), (60000, 90000))
    user.canvas.zoom(0.01)
    surface, frame = user.settle().surface, user.canvas.port.frame
    assert surface.frame == frame and surface.sharp
    assert abs(user.canvas.port.zoom[0]) == approx(abs(user.canvas.port.zoom[1]))
    user.load(configure.standardized(scene_of([(0, 7)], [(2, 7)]), True))
    assert user.canvas.port.frame.top > 7 > user.canvas.port.frame.bottom


def test_repainting_by_tiles_equals_painting_afresh(user):
    user.load(built("two-lines", 2000))
    user.canvas.grab()
    for xy in ((0, 1.5), (1, 2.6), (-2, -0.5)):
        user.click(xy, RIGHT)
        user.settle()
        patched = user.canvas.grab().toImage()
    user.canvas.picture.layer = PointLayer()
    assert user.canvas.grab().toImage() == patched


def test_a_slow_fit_shows_progress_is_veiled_and_can_be_stopped(user):
    user.document.edit(
        "Slow",
        lambda _: built("moons", 3000, 0.4, kernel="linear", C=1e6, solver="smo", max_iter=10**12),
    )
    status = user.window.status
    assert not status.busy.isVisible() and status.status.text() == "Training…"
    user.wait(status.stop.isVisible)
    user.wait(lambda: user.area.active.current)
    assert user.area.result.phase == "training" and user.area.result.surface
    user.press(status.stop)
    assert user.fit.model.verdict.status == "stopped" and not status.busy.isVisible()
    user.press(user.area.footer.banner.remedy)
    assert user.fit.model.verdict.status == "optimal"


def test_a_picture_of_older_data_is_veiled(user):
    user.area.active.trainer.submit = lambda request: None
    clear = user.colour((0.9, -0.6))
    user.click((6, 0))
    user.wait(lambda: user.canvas.picture.stale)
    assert user.colour((0.9, -0.6)).lightness() > clear.lightness() + 5
    assert user.window.status.status.text() == "Training…" and user.window.result.statistics.stale


def test_the_start_runs_no_animation_beside_the_compiler(qtbot, monkeypatch):
    monkeypatch.setattr(Trainer, "submit", lambda *_: None)
    window = Window(Saved(built("two-lines")))
    window.show()
    qtbot.waitUntil(lambda: window.area.active.waiting)
    qtbot.wait(200)
    assert window.status.status.text() == "Starting…" and not window.status.bar.isVisible()
    window.shut_down()
    window.hide()
    window.deleteLater()


def test_steps_says_why_it_is_blank_until_its_first_step_is_typeset(user, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "submit", lambda *_: None)
        text = user.tab("steps").text
        user.wait(text.waiting_note.isVisible)
    user.area.active.ask()
    user.wait(text.toPlainText)
    assert not text.waiting_note.isVisible()


def test_data_without_the_chosen_class_opens_while_points_are_selected(user):
    user.window.toolbar.chips.add_class()
    user.document.select(user.scene.points.ids[:1])
    seen = []
    user.document.selected.connect(lambda: seen.append(user.document.brush))
    user.document.load(Saved(catalog.build("moons")))
    assert seen == [user.scene.classes[0].key]
