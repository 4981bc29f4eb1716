from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QPushButton, QSlider
from pytest import approx

from svmviz.formats import lesson_file
from svmviz.gui.common import dialogs
from svmviz.gui.view3d.painter import Painter3D
from svmviz.scene import edits
from svmviz.scene.lessons.lesson import BUILT_IN
from svmviz.scene.settings import configure, panes
from svmviz.scene.view_state import TABS
from svmviz.svm import interrupts
from tests.gui.user import CTRL, RIGHT, SHIFT
from tests.support import built

Key = Qt.Key


def test_hovering_explains_a_point_in_plain_text(user):
    user.load(edits.rename_class(built("five-points"), 1, "<b>up</b>"))
    user.hover((2, 0))
    card = user.canvas.card
    user.wait(card.isVisible)
    assert card.text().splitlines() == [
        "Point 4   (2, 0)   class <b>up</b>",
        "Clear of the margin, so α = 0: it is no support vector.",
        "α = 0    f(x) = 3    y·f(x) = 3    slack = 0",
    ]
    assert card.textFormat() == Qt.TextFormat.PlainText
    user.hover((3, 1))
    user.wait(lambda: "decision value" in user.window.status.place.text())


def test_the_ghost_is_the_boundary_from_before_the_gesture(user):
    before = user.settle().surface
    user.drag(user.scene.xy[0], (4, 0), release=False)
    user.settle()
    user.drag((4, 0), (5, 0))
    assert user.canvas.picture.ghost is before


def test_stepping_back_choosing_and_restarting(user):
    user.load(built("five-points", C=0.6))
    tab = user.tab("steps")
    assert not user.fit.alphas.any()
    user.key(Key.Key_Space)
    first = user.fit.alphas
    user.key(Key.Key_Space)
    assert user.settle().steps.cursor.step == 2
    user.key(Key.Key_Space, SHIFT)
    assert (user.fit.alphas == first).all()
    user.wait(lambda: "η = Kii + Kjj − 2Kij = 0 + 4 − 2 · 0 = 4" in tab.text.toPlainText())
    user.press(tab.restart)
    user.press(tab.pick)
    user.click((1, 3))
    user.click((2, 2))
    assert user.fit.alphas == approx((0.6, 0, 0, 0, 0.6))
    user.press(tab.finish)
    assert user.fit.model.verdict.status == "optimal"
    user.click((3, 1), RIGHT)
    assert user.settle().steps.cursor.step == 0
    user.wait(lambda: "started again" in tab.text.toPlainText())
    user.press(tab.variant.buttons["qp"])
    user.wait(lambda: "primal cost" in tab.text.toPlainText())


def test_the_worked_solution_follows_edits_and_copies(user):
    user.load(built("five-points"))
    tab = user.tab("worked")
    user.wait(lambda: "x2 = x1 + 1" in tab.view.toPlainText())
    tab.copy.menu().actions()[1].trigger()
    assert QGuiApplication.clipboard().text().startswith(r"\documentclass")
    user.click((3, 1), RIGHT)
    user.wait(lambda: "n = 6" in tab.view.toPlainText())


def test_closed_tabs_ask_nothing_of_the_worker(user):
    for name in TABS:
        user.tab(name)
    user.window.tab_pane.open(None)
    user.click((6, 0))
    request = user.settle().request
    assert not request.extras and request.cursor is None


def test_compare_links_its_panes_and_keeps_each_ones_settings(user):
    user.press(user.window.toolbar.modes.buttons["Compare"])
    user.settle()
    left, right = user.area.panes
    assert [pane.result.fit.machine.dual_objective for pane in (left, right)] == approx(
        (12.606643, 7.381992)
    )
    user.press(right.title)
    user.enter(user.window.model.parameters["C"].field, "5")
    user.click((4, -2))
    user.canvas.zoom(2)
    user.settle()
    assert [pane.result.fit.scene.settings.C for pane in (left, right)] == [1, 5]
    assert len(left.result.fit.scene.points) == 101 and left.canvas.region == right.canvas.region
    for action in user.window.data_bar.presets.menu().actions()[: len(panes.PRESETS) - 1]:
        action.trigger()
        user.check_against_a_cold_fit()
        assert user.scene.settings == built("two-lines").settings and len(user.area.panes) > 1


def test_four_panes_line_up_and_narrow_ones_shorten_their_titles(user):
    user.load(built("moons"))
    user.area.set_mode("Compare")
    user.settle()
    presets = user.window.data_bar.presets.menu().actions()
    presets[list(panes.PRESETS).index("Four kernels")].trigger()
    user.settle()
    user.wait(lambda: len({pane.canvas.corner.x() for pane in user.area.panes}) == 1)
    pane = user.area.panes[0]
    assert pane.title.text().startswith("RBF kernel")
    pane.setFixedWidth(150)
    lines = pane.title.text().split("\n")
    assert lines[0].startswith("RBF, C")
    assert max(map(pane.title.fontMetrics().horizontalAdvance, lines)) <= 150


def test_news_of_an_export_leaves_the_plot_in_place(user):
    frame = user.canvas.port.frame
    user.window.exporter.copy_figure()
    user.wait(lambda: "clipboard" in user.window.status.help.text())
    assert user.settle().surface.frame == frame


def test_3d_is_live_and_turns(user, monkeypatch):
    def drawn_from(canvas):
        cameras = []
        monkeypatch.setattr(Painter3D, "paint", lambda self, *_: cameras.append(self.camera))
        canvas.grab()
        return cameras[-1]

    user.press(user.window.toolbar.modes.buttons["3-D"])
    user.settle()
    table = user.area.view3d.canvas
    before = table.camera
    assert drawn_from(table) == before
    table.setFocus()
    user.key(Key.Key_Left)
    after = drawn_from(table)
    assert after.yaw < before.yaw and after.pitch == before.pitch
    user.click((3, -2))
    user.settle()
    assert len(table.result.extras["view3d"].places) == 101


def test_a_sweep_is_one_step_and_stays_where_it_is_stopped(user):
    play = user.window.model.parameters["gamma"].play
    user.press(play)
    user.wait(lambda: 0.002 < user.scene.settings.gamma < 1)
    user.press(play)
    assert user.scene.settings.gamma < 1 and len(user.document.work.history.past) == 1


@pytest.mark.parametrize("path", BUILT_IN, ids=lambda path: path.stem)
def test_a_lesson_plays_through_and_gives_the_work_back(user, path):
    user.click((6, 0))
    mine, bar = user.scene, user.window.lessons
    bar.open(path)
    user.wait(lambda: bar.lesson)
    for step in bar.lesson.steps:
        settings = step.scene.settings
        if step.view.view == "lift":  # It trains on the feature map that it shows.
            settings = replace(settings, kernel=step.view.feature_map)
        assert bar.caption.text() == step.caption and user.fit.scene.settings == settings
        assert user.window.minimumSizeHint().height() <= 640
        user.window.grab()
        user.key(Key.Key_PageDown)
    user.press(bar.next)
    assert user.scene is mine and user.window.isWindowModified()
    user.key(Key.Key_Z, CTRL)
    assert len(user.scene.points) == 100


def test_a_caption_is_only_text(user):
    lesson = lesson_file.load(BUILT_IN[0])
    user.window.lessons.start(
        replace(lesson, steps=(replace(lesson.steps[0], caption="<img src=x>"),))
    )
    assert user.window.lessons.caption.textFormat() == Qt.TextFormat.PlainText


def test_presenting_enlarges_and_escape_leaves(user):
    user.key(Key.Key_F5)
    assert (
        user.window.isFullScreen()
        and user.canvas.picture.look.scale > 1
        and not user.window.data_bar.isVisible()
    )
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.key(Key.Key_Escape)
    assert not user.window.isFullScreen() and user.canvas.picture.look.scale == 1


def test_the_figure_reaches_the_clipboard(user):
    user.key(Key.Key_C, CTRL | SHIFT)
    user.wait(lambda: QGuiApplication.clipboard().image().width() == 1800)


def test_every_control_has_a_name_a_tip_and_the_keyboard(user):
    for name in TABS:
        user.tab(name)
    kinds = (QAbstractButton, QComboBox, QLineEdit, QSlider)
    ours = [
        each
        for kind in kinds
        for each in user.window.findChildren(kind)
        if type(each).__module__.startswith("svmviz") or type(each) is QPushButton
    ]
    assert len(ours) > 70
    for control in ours:
        assert (
            control.accessibleName()
            and control.toolTip()
            and control.focusPolicy() & Qt.FocusPolicy.TabFocus
        )


def test_twelve_classes_fit_a_small_screen(user):
    for _ in range(10):
        user.press(user.window.toolbar.chips.add)
    user.settle()
    assert user.window.minimumSizeHint().width() <= 1280


def test_train_and_test_scores_stand_side_by_side(user):
    user.load(built("moons", noise=0.4))
    tab = user.tab("scores")
    user.press(tab.split)
    user.wait(lambda: ("Accuracy", "Test") in tab.table.cells)
    assert sum(int(cell) for line in tab.confusion.texts for cell in line) == 60
    assert tab.chart.isVisible() and ("Area under ROC", "Test") in tab.table.cells


def test_a_hidden_answer_shows_nowhere(user):
    user.load(built("moons", type="one-class"))
    user.area.set_mode("Compare")
    user.document.change_view(overlays=frozenset({"no-model"}))
    user.settle()
    user.hover(user.scene.xy[0])
    user.wait(user.canvas.card.isVisible)
    told = (user.canvas.card, user.window.status.place, user.area.active.title)
    assert not any(word in each.text() for each in told for word in ("α", "f =", "%"))
    before = user.canvas.grab().toImage()
    user.enter(user.window.model.parameters["nu"].field, "0.1")
    user.settle()
    assert user.canvas.grab().toImage() == before


def test_a_new_pane_copies_the_chosen_one_and_auto_belongs_to_its_own(user):
    user.load(built("moons"))
    user.area.set_mode("Compare")
    user.press(user.area.panes[1].title)
    user.choose(user.window.model.kernel, "poly")
    user.press(user.window.model.auto)
    user.window.data_bar.presets.menu().actions()[-2].trigger()
    user.window.data_bar.share.chosen.emit(0.3)
    first, second, third = panes.all_settings(user.scene)
    assert first.gamma == 2 and second == third
    assert second.gamma == configure.auto_gamma(user.scene)


def test_a_pan_does_not_work_out_the_extras_again(user):
    calls = []
    user.area.want("counted", calls.append)
    user.settle()
    user.canvas.zoom(2)
    user.settle()
    assert len(calls) == 1


def test_stop_ends_a_slow_fit_behind_an_overlay(user):
    def endless(fit):
        while True:
            interrupts.check()

    user.area.want("endless", endless)
    user.wait(lambda: user.window.status.offers_stop)
    user.press(user.window.status.stop)
    result = user.settle()
    assert result.phase == "done" and result.surface and "endless" not in result.extras


def test_a_gif_export_shows_its_progress(user, tmp_path, monkeypatch):
    said = []
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "steps.gif")
    user.document.messages.posted.connect(lambda message: said.append(message.text))
    user.load(built("five-points"))
    user.window.exporter.animation(None)
    user.wait(lambda: said[-1].startswith("Saved"))
    shares = [int(text.split()[-1][:-1]) for text in said if text.endswith("%")]
    assert shares[0] == 0 and shares == sorted(shares) and shares[-1] >= 50
