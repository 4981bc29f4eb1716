"""The window, its figures and its lessons all show one view state, and looking edits nothing."""

from dataclasses import replace

import pytest

from svmviz import cli
from svmviz.formats import lesson_file
from svmviz.formats.scenes import scene_file
from svmviz.gui.export import figure_files
from svmviz.gui.window import Window
from svmviz.scene.lessons.lesson import BUILT_IN
from svmviz.scene.scene import Saved
from svmviz.scene.settings import configure, panes
from svmviz.scene.view_state import Camera, ViewState
from tests.gui.drawing import Drawing
from tests.support import built

HIDDEN = frozenset({"no-model"})


def exported(user, tmp_path):
    figure_files.export(user.window.exporter.content(), tmp_path / "figure.svg")
    return Drawing((tmp_path / "figure.svg").read_bytes())


def compare(user):
    user.press(user.window.toolbar.modes.buttons["Compare"])
    user.settle()


def test_looking_at_compare_keeps_redo_and_leaves_a_saved_scene_unmodified(user, tmp_path):
    user.window.files.save_to(tmp_path / "mine.svmviz")
    user.settle()
    user.click((6, 0))
    user.document.undo()
    compare(user)
    user.press(user.area.panes[1].title)
    assert len(user.area.panes) == 2 and not user.window.isWindowModified()
    user.document.redo()
    assert len(user.scene.points) == 101


def test_editing_one_pane_leaves_the_other_alone_and_can_be_undone(user):
    compare(user)
    user.enter(user.window.model.parameters["C"].field, "5")
    user.settle()
    assert [pane.result.fit.scene.settings.C for pane in user.area.panes] == [5, 1]
    user.document.undo()
    user.settle()
    assert [pane.result.fit.scene.settings.C for pane in user.area.panes] == [1, 1]


def test_removing_one_of_two_panes_keeps_the_other_model(user):
    compare(user)
    other = user.area.panes[1].result.fit.scene.settings
    user.window.data_bar.presets.menu().actions()[-1].trigger()
    assert user.document.view.view == "plane" and panes.all_settings(user.scene) == (other,)


def test_an_exported_compare_figure_has_its_panes_in_the_order_of_the_screen(user, tmp_path):
    compare(user)
    presets = user.window.data_bar.presets.menu().actions()
    presets[list(panes.PRESETS).index("Three values of C")].trigger()
    user.settle()
    low, high = (each.C for each in user.scene.compare_settings)
    order = sorted([low, 1, high])
    order[order.index(1)] = 500
    user.enter(user.window.model.parameters["C"].field, "500")
    user.settle()
    on_screen = sorted(user.area.panes, key=lambda pane: pane.x())
    assert [pane.result.fit.scene.settings.C for pane in on_screen] == order
    titles = [text for text in exported(user, tmp_path).texts if "C = " in text]
    assert [float(title.split("C = ")[1].split(",")[0]) for title in titles] == order


def test_an_export_has_the_point_numbers_that_a_tab_has_put_on_show(user, tmp_path):
    user.load(built("moons", 20))
    numbers = {str(number) for number in range(10, 21)}  # No tick here has two digits.
    assert numbers.isdisjoint(exported(user, tmp_path).texts)
    user.tab("points")
    assert numbers <= set(exported(user, tmp_path).texts)


def test_ending_a_lesson_restores_the_whole_view(user):
    user.load(built("iris"))
    user.document.change_view(
        view="lift", feature_map="products", pair=(0, 2), tab="points", camera=Camera(yaw=1.0)
    )
    user.canvas.zoom(2)
    mine, region = user.document.view, user.canvas.region
    lesson = lesson_file.load(BUILT_IN[0])
    step = replace(lesson.steps[0], view=ViewState("height"))
    user.window.lessons.start(replace(lesson, steps=(step,)))
    assert user.settle().extras["view3d"].flat is None
    user.window.lessons.finish()
    result = user.settle()
    assert user.document.view == mine and user.canvas.region == region
    assert result.fit.pair == (0, 2) and result.extras["view3d"].axes[0].name.endswith(")²")
    assert user.window.tab_pane.name == "points"


def test_a_hidden_pane_follows_to_another_task_but_may_differ_within_one(user):
    user.load(panes.compared(built("moons")))
    for kind, expected in (("nu-svc", "c-svc"), ("one-class", "one-class"), ("c-svc", "c-svc")):
        user.document.edit("Type", lambda scene, kind=kind: configure.with_type(scene, kind))
        assert [each.type for each in panes.all_settings(user.scene)] == [kind, expected]


def test_a_scene_saved_with_the_answer_hidden_never_paints_it(user):
    scene, answers = built("moons"), []
    picture = user.canvas.picture
    user.canvas.painted.connect(lambda: picture.scene is scene and answers.append(picture.answer))
    user.document.load(Saved(scene, ViewState(overlays=HIDDEN)))
    user.settle()
    user.canvas.repaint()
    assert answers and not any(answers)


def test_a_new_window_takes_up_its_scenes_view_state(qtbot):
    view = ViewState("compare", pane=1, overlays=HIDDEN, tab="steps", solver_step=2)
    window = Window(Saved(built("five-points"), replace(view, region=(-5, 5, -4, 4))))
    assert [pane.picture.overlays >= HIDDEN for pane in window.area.panes] == [True, True]
    window.show()
    qtbot.waitUntil(lambda: window.area.settled, timeout=30_000)
    active = window.area.active
    window.shut_down()
    assert active.index == 1 and active.result.steps.cursor.step == 2
    assert active.canvas.region == (-5, 5, -4, 4)


@pytest.mark.parametrize("scaled", [False, True])
def test_a_scenes_region_survives_other_scaling_than_the_last_scenes(user, scaled):
    scene = configure.standardized(built("moons"), scaled)
    user.document.load(Saved(scene, ViewState(region=(0, 1, 0, 1))))
    assert user.canvas.region == user.document.view.region == (0, 1, 0, 1)


def test_other_data_keeps_the_overlays_and_the_tab_and_is_fitted(user):
    overlays = frozenset({"band", "no-stars"})
    user.document.change_view(overlays=overlays, tab="points", region=(0, 1, 0, 1))
    user.load(built("moons"))
    assert user.document.view == ViewState(overlays=overlays, tab="points") and user.canvas.fitted


def test_dragging_your_line_moves_it_in_the_view_state(user):
    user.document.toggle_overlay("line")
    first, second = user.document.view.line
    user.drag(first, (first[0], first[1] + 1))
    moved, unmoved = user.document.view.line
    assert moved == pytest.approx((first[0], first[1] + 1), abs=0.05) and unmoved == second


@pytest.mark.parametrize(("option", "captions"), [([], 2), (["--view", "plane"], 0)])
def test_render_draws_the_saved_view_state_unless_told_another_view(
    qapp, tmp_path, option, captions
):
    output = tmp_path / "figure.svg"
    scene = tmp_path / "moons.svmviz"
    scene_file.save(scene, Saved(built("moons"), ViewState("compare", overlays=HIDDEN)))
    assert cli.main(["render", str(scene), "-o", str(output), *option]) == 0
    texts = Drawing(output.read_bytes()).texts
    assert sum("kernel" in text for text in texts) == captions
    assert not any("accuracy" in text or "Boundary" in text for text in texts)
