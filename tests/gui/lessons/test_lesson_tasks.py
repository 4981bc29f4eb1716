"""Each lesson's "Try" is done in Present, with controls that are on show, and has its effect."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from pytest import approx

from svmviz.analysis.explain.kernel_matrix import kernel_matrix
from svmviz.analysis.scoring.summary import linear_form, score
from svmviz.formats import lesson_file
from svmviz.scene.lessons.lesson import BUILT_IN
from tests.gui.test_layout import laid_out, show_at
from tests.gui.user import LEFT

Key = Qt.Key


def shown(user, control):
    user.wait(control.isVisible)
    box = QRect(control.mapTo(user.window, QPoint()), control.size())
    assert control.isEnabled() and user.window.rect().contains(box.center())
    return control


def tab(user):
    return shown(user, user.window.tab_pane.tabs[user.document.view.tab])


def pick(user, menu_button, text):
    menu = shown(user, getattr(user.window.line_menus, menu_button)).menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if text in action.text()).trigger()
    return user.fit


def set_value(user, name, value):
    user.enter(shown(user, user.window.line.parameters[name].field), str(value))
    assert getattr(user.fit.scene.settings, name) == value
    return user.fit


def type_kernel(user, text):
    user.enter(shown(user, user.window.line.typed.field), text)
    assert user.fit.scene.settings.formula == text
    return user.fit


def move(user, row, to):
    start = user.scene.xy[row]
    user.drag(start, (start + to) / 2, to)
    assert (user.scene.xy[row] != start).any()
    return user.fit


def push(user, row, by):
    """Move a point so that a linear f changes by that much."""
    w, _ = linear_form(user.fit)
    return move(user, row, user.scene.xy[row] + by * w / (w @ w))


def furthest(fit):
    row = np.abs(fit.values).argmax()
    return row, np.sign(fit.values[row])


def accuracy(fit, test=False):
    return score(fit, fit.scene.points.test == test)


def reads(user, view, words):
    user.wait(lambda: words in shown(user, view).toPlainText())
    return True


# Each is given the user and the fit with which the step opened, and says whether it worked.


def drag_your_line(user, _):
    first, second = user.document.view.line
    user.drag(first, np.add(first, (0, 1)))
    return user.document.view.line != (first, second) and any(
        "Your line" in entry.text for entry in user.area.footer.entries
    )


def narrow_the_band(user, fit):
    return move(user, 4, (4, 3.5)).machine.margin_width < fit.machine.margin_width


def read_f(user, _):
    user.hover((4, 1))
    user.wait(lambda: "decision value" in shown(user, user.window.status.place).text())
    return True


def drag_plain_then_star(user, fit):
    row, side = furthest(fit)
    unmoved = push(user, row, -0.5 * side).machine.margin_width
    star = fit.model.support[0]
    moved = push(user, star, -0.5 * np.sign(fit.values[star])).machine.margin_width
    return unmoved == approx(fit.machine.margin_width) and moved < unmoved


def add_outside_then_inside(user, fit):
    negative, positive = user.scene.xy[fit.values.argsort()]
    widths = []
    for share in (-0.2, 0.25):
        user.click(negative + share * (positive - negative))
        widths.append(user.fit.machine.margin_width)
    return widths[0] == approx(fit.machine.margin_width) and widths[1] < widths[0]


def point_at_a_ring(user, fit):
    user.hover(user.scene.xy[fit.wrong.argmax()])
    return "α" in shown(user, user.canvas.card).text()


def edit_the_table(user, _):
    sheet = shown(user, tab(user).view)
    sheet.setFocus()
    sheet.setCurrentIndex(sheet.model().index(0, 1))
    user.type("7\n")
    user.wait(lambda: 7 in user.scene.xy[0])
    return True


def apply_the_remedy(user, _):
    user.press(shown(user, user.area.footer.banner.remedy))
    return user.fit.model.verdict.status == "optimal"


def sweep(user, fit):
    play = shown(user, user.window.line.parameters["C"].play)
    user.press(play)
    user.wait(lambda: user.scene.settings.C != fit.scene.settings.C)
    user.press(play)
    return True


def set_in_the_last_pane(name, value):
    def task(user, _):
        user.press(shown(user, user.area.panes[-1].title))
        set_value(user, name, value)
        return getattr(user.scene.settings, name) != value

    return task


def first_step(user, _):
    user.key(Key.Key_Space)
    return user.fit.alphas.any()


def choose_a_pair(user, _):
    steps = tab(user)
    user.press(shown(user, steps.back))
    user.settle()
    user.press(shown(user, steps.pick))
    for row in (0, -1):
        user.click(user.scene.xy[row])
    is_third_step = user.settle().steps.cursor.step == 3
    user.press(shown(user, steps.variant.buttons["simplified"]))
    return is_third_step and user.settle().steps.cursor.variant == "simplified"


def turn_to_above(user, _):
    cube = shown(user, user.area.view3d.canvas)
    top = QPoint(cube.width() // 2, 10)
    QTest.mousePress(cube, LEFT, pos=top)
    QTest.mouseMove(cube, top + QPoint(0, 400))
    QTest.mouseRelease(cube, LEFT, pos=top + QPoint(0, 400))
    return cube.camera.pitch > 1.5


def lower_gamma(user, fit):
    lowered = set_value(user, "gamma", 1)
    return accuracy(lowered) - accuracy(lowered, True) < accuracy(fit) - accuracy(fit, True)


def click_the_best_cell(user, fit):
    tune = tab(user)
    user.wait(lambda: tune.search and not tune.running)
    cell = shown(user, tune.map).cell(*tune.map.best)
    QTest.mouseClick(tune.map, LEFT, pos=cell.center().toPoint())
    return user.scene.settings.gamma == tune.scores.best_place.up


def switch_scaling(user, fit):
    without = accuracy(pick(user, "more", "Standardize"))
    return without < accuracy(pick(user, "more", "Standardize")) == accuracy(fit)


def spray_a_class(user, _):
    pick(user, "tool", "Add a class")
    pick(user, "tool", "Spray")
    user.drag((3, 3), (3.5, 3))
    pick(user, "tool", "Add")
    return len(user.fit.model.machines) == 6


def show_a_pair(text):
    def task(user, _):
        before = user.document.view.pair
        pick(user, "more", text)
        return user.document.view.pair not in (None, before)

    return task


def climb_the_hinge(user, fit):
    row, side = furthest(fit)
    return (
        shown(user, tab(user).chart)
        and push(user, row, 0.3 * side - fit.values[row]).slacks[row] > 0
    )


def lower_the_cost(user, fit):
    lowered = set_value(user, "C", 0.05)
    wider = lowered.machine.margin_width > fit.machine.margin_width
    return wider and lowered.slacks.sum() > fit.slacks.sum()


def worsen_an_error(user, fit):
    row = fit.slacks.argmax()
    pushed = push(user, row, 0.5 * np.sign(fit.values[row]))
    return pushed.slacks[row] > fit.slacks[row] and pushed.wrong[row]


def stay_on_the_flat(user, fit):
    row, side = furthest(fit)
    return linear_form(push(user, row, -side))[0] == approx(linear_form(fit)[0])


def drag_the_furthest(user, fit):
    row, _ = furthest(fit)
    before = [linear_form(pane.result.fit)[0] for pane in user.area.panes]
    push(user, row, -0.4 * fit.values[row])
    moves = {
        pane.result.fit.scene.settings.type: linear_form(pane.result.fit)[0] != approx(w)
        for pane, w in zip(user.area.panes, before, strict=True)
    }
    return moves["logistic"] and not moves.get("c-svc")


def change_to_an_svm(user, _):
    user.choose(shown(user, user.window.line.type), "c-svc")
    return user.fit.machine and "probability" in user.canvas.picture.overlays


def leave_the_tube(user, fit):
    row = np.flatnonzero(fit.roles == 0)[0]
    return move(user, row, user.scene.xy[row] - (0, 0.8 * np.sign(user.scene.xy[row, 1]))).roles[
        row
    ]


def add_an_outlier(user, _):
    user.click(user.scene.xy.max(axis=0))
    return len(user.scene.points) == 201 and user.fit.wrong[-1]


def click_a_row(user, _):
    sheet = shown(user, tab(user).view)
    cell = sheet.visualRect(sheet.model().index(2, 1))
    QTest.mouseClick(sheet.viewport(), LEFT, pos=cell.center())
    return len(user.document.selection) == 1


def lower_the_threshold(user, fit):
    user.enter(shown(user, tab(user).threshold.field), "-1")
    points, wrong = user.scene.points, user.fit.wrong
    missed = wrong & points.test & (points.labels == 1)
    return not missed.any() and wrong.sum() > fit.wrong.sum()


def eigenvalues(user, text):
    return kernel_matrix(type_kernel(user, text)).eigenvalues


TASKS = {
    1: [drag_your_line, narrow_the_band, read_f],
    2: [drag_plain_then_star, add_outside_then_inside, point_at_a_ring],
    3: [
        lambda user, _: user.document.view.hides_answer,
        lambda user, _: reads(user, tab(user).view, "kernel matrix"),
        edit_the_table,
    ],
    4: [
        lambda user, fit: (
            move(user, 39, user.scene.xy[fit.values.argmax()] + 0.3).machine.margin_width > 1
        ),
        apply_the_remedy,
        lambda user, _: push(user, 39, -0.5).alphas[39] == approx(1),
    ],
    5: [
        sweep,
        set_in_the_last_pane("C", 5),
        lambda user, _: not set_value(user, "C", 1000).wrong.any(),
    ],
    6: [first_step, lambda user, _: reads(user, tab(user).text, "η ="), choose_a_pair],
    7: [
        lambda user, _: accuracy(set_value(user, "C", 100)) < 0.8,
        turn_to_above,
        lambda user, _: set_value(user, "degree", 4).model,
        lambda user, _: set_value(user, "gamma", 20).model,
    ],
    8: [
        lambda user, _: all("test" in shown(user, pane.title).text() for pane in user.area.panes),
        lower_gamma,
        click_the_best_cell,
    ],
    9: [lambda user, _: accuracy(set_value(user, "gamma", 0.0001)) < 0.8, switch_scaling],
    10: [spray_a_class, show_a_pair("B vs C"), show_a_pair("A vs D")],
    11: [climb_the_hinge, lower_the_cost, worsen_an_error, stay_on_the_flat],
    12: [drag_the_furthest, drag_the_furthest, set_in_the_last_pane("C", 0.01), change_to_an_svm],
    13: [
        lambda user, _: accuracy(type_kernel(user, "dot^2")) == 1,
        lambda user, _: accuracy(type_kernel(user, "x1*z1")) < 0.7,
        lambda user, _: (eigenvalues(user, "x1*x2*z1*z2 + dot") > 0).sum() == 3,
        lambda user, _: eigenvalues(user, "exp(-dist)").min() >= 0,
    ],
    14: [
        leave_the_tube,
        set_in_the_last_pane("epsilon", 0.5),
        add_an_outlier,
        lambda user, fit: set_value(user, "nu", 0.2).wrong.sum() < fit.wrong.sum(),
    ],
    15: [
        click_a_row,
        switch_scaling,
        click_the_best_cell,
        lower_the_threshold,
        lambda user, _: reads(user, tab(user).view, "Query point Q1"),
    ],
}


@pytest.mark.parametrize("number", range(1, len(BUILT_IN) + 1))
def test_each_try_can_be_done_in_present(user, number):
    show_at(user, 1366, 768, presenting=True)
    lesson, bar = lesson_file.load(BUILT_IN[number - 1]), user.window.lessons
    bar.start(lesson)
    for step, task in zip(lesson.steps, TASKS[number], strict=True):
        laid_out(user)
        assert user.window.presenting and task(user, user.fit), step.task
        bar.turn(1)
