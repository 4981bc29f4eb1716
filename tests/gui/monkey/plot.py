"""Actions on the plot, the model and the views."""

from functools import cache

import numpy as np
from PySide6.QtCore import Qt

from svmviz.gui.menus import QUERY_ACTIONS
from svmviz.gui.plot.tools import TOOLS
from svmviz.gui.query_controls import QueryField
from svmviz.gui.view3d.map_controls import MapControls
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Saved
from svmviz.scene.view_state import HIDE_ANSWER, OVERLAYS, TABS
from svmviz.svm.kernels.typed.feature_map import TypedMap
from svmviz.svm.kernels.typed.kernel import Typed
from tests.gui.monkey import controls
from tests.gui.user import CTRL, LEFT, PLAIN, RIGHT

Key = Qt.Key
KERNELS = [
    *("(1 + dot)^2", "exp(-gamma * dist^2)", "1 / (1 + dist)", "x1*z1", "tanh(dot)", "-dot", "0"),
    *("1 / dist", "log(dot)", "exp(dot^3)", "x1*z2", "x3*z3", "(dot", "y", ""),
]
MAPS = [
    *("x1, x2, x1*x2", "x1, x2, sin(x1*x2)", "x1^2, x2^2, 1", "0, 0, 0", "x1, x1, x1"),
    *("1/x1, x2, x1", "sqrt(x1), x2, 1", "exp(x1^4), x2, x1", "x1, x2", "x1,, z1", ""),
]
PLOT_KEYS = [
    *(Key.Key_Left, Key.Key_Up, Key.Key_Return, Key.Key_N, Key.Key_Space),
    *(Key.Key_1, Key.Key_3, Key.Key_Delete, Key.Key_Escape),
]
# Mostly small, as painting takes most of the run's time.
WINDOW_SIZES = [(1280, 720), (1000, 560), (900, 500), (900, 500), (1, 1)]
build = cache(catalog.build)


def click(monkey):
    monkey.click(monkey.place(), monkey.pick([LEFT, RIGHT]))
    controls.answer_popup(monkey)


def drag(monkey):
    picture = monkey.canvas.picture
    starts = [*picture.placed.xy[:200], monkey.place()]
    # A query point that has no place on this plane lies at NaN.
    marks = [mark for mark in picture.query_marks() if np.isfinite(mark.xy).all()]
    if marks and monkey.chance(0.4):
        starts = [mark.xy for mark in marks]
    port = monkey.canvas.port
    start = monkey.random.choice(starts)
    if not port.rect.contains(*port.pixels(start)):
        start = monkey.place()
    places = [monkey.place() for _ in range(monkey.random.randint(1, 3))]
    monkey.drag(start, *places, release=False)
    meanwhile = monkey.pick([None, None, Key.Key_Z, Key.Key_Escape, Key.Key_Delete, Key.Key_Q])
    if meanwhile:
        monkey.key(meanwhile, CTRL if meanwhile == Key.Key_Z else PLAIN)
        monkey.drag(monkey.place(), monkey.place(), release=False)
    monkey.release()
    monkey.hover(monkey.place())


def keys(monkey):
    monkey.canvas.setFocus()
    for _ in range(monkey.random.randint(1, 3)):
        monkey.key(monkey.pick(PLOT_KEYS))


def resize(monkey):
    if not monkey.window.presenting:
        monkey.window.resize(*monkey.pick(WINDOW_SIZES))


def tool(monkey):
    monkey.area.set_tool(monkey.pick(TOOLS))


def edit(monkey):
    monkey.menu(
        *("Undo", "Undo", "Redo", "Copy", "Paste", "Cut", "Delete", "Select all", "New"),
        *("Clear the plot", "Add a class", "Remove the current class", "Snap to grid"),
        *("Give the selection the current class", "Rename the current class…"),
    )


def travel(monkey):
    step = monkey.pick(["undo", "redo"])
    for _ in range(monkey.pick(range(1, 5))):
        getattr(monkey.document, step)()


def look(monkey):
    if monkey.chance(0.1):  # Each restyles every widget, which takes as long as many actions.
        monkey.menu("Dark", "Light", "Present")
    else:
        monkey.menu("Zoom in", "Zoom out", "Fit to data", *OVERLAYS.values())


def mode(monkey):
    monkey.menu(*monkey.area.modes)
    if monkey.document.view.is_3d:
        monkey.document.change_view(view=monkey.pick(["height", "lift"]))


def compare(monkey):
    monkey.menu("Compare")
    controls.choose_entry(monkey, monkey.window.data_bar.presets.menu())
    monkey.area.activate(monkey.pick(range(len(monkey.area.panes))))


def slide(monkey):
    parameters = monkey.window.model.parameters
    parameters[monkey.pick(parameters)].slider.setValue(monkey.pick(range(901)))


def model(monkey):
    panel = monkey.window.model
    controls.choose_from(monkey, getattr(panel, monkey.pick(["type", "kernel", "solver"])))


def switch(monkey):
    control = getattr(monkey.window.model, monkey.pick(["hard", "standardize", "balanced", "auto"]))
    if control.isVisibleTo(control.parentWidget()):
        control.click()


def many_classes(monkey):
    panel = monkey.window.model
    if not panel.scheme_row.isHidden():
        controls.choose_from(monkey, panel.scheme)
    pair = monkey.window.result.pair
    if not pair.parentWidget().isHidden():
        controls.choose_from(monkey, pair)


def data_bar(monkey):
    bar = monkey.window.data_bar
    if monkey.chance(0.5):
        controls.choose_from(monkey, bar.share)
    else:
        controls.press(bar.generator.resample)


def tab(monkey):
    name = monkey.pick([None, *TABS])
    monkey.window.tab_pane.open(name)
    if name == "steps":
        monkey.window.tab_pane.tabs[name].step_by(monkey.pick(range(31)))


def dataset(monkey):
    name = monkey.pick(catalog.DATASETS)
    count = monkey.pick([None, 700]) if catalog.is_adjustable(name) else None
    monkey.document.load(Saved(build(name, count)))


def typed_kernel(monkey):
    panel = monkey.window.model
    monkey.window.tab_pane.open(None)
    if controls.is_usable(panel.kernel):
        monkey.choose(panel.kernel, Typed.name)
    controls.fill_in(panel.typed.field, monkey.pick(KERNELS))


def typed_map(monkey):
    monkey.document.change_view(view="lift")
    maps = monkey.window.findChild(MapControls)
    if controls.is_usable(maps.choice):
        monkey.choose(maps.choice, TypedMap.name)
    controls.fill_in(maps.field, monkey.pick(MAPS))


def query(monkey):
    if monkey.chance(0.6):
        monkey.hover(monkey.place())
        place, _, remove = QUERY_ACTIONS
        monkey.menu(place, place, place, remove)
        return
    monkey.menu("Type a query point…")
    values = [monkey.random.choice(controls.NUMBERS) for _ in monkey.scene.input_columns]
    text = ", ".join(values) if monkey.chance(0.8) else monkey.random.choice(controls.TEXTS)
    monkey.note(text[:60])
    controls.fill_in(controls.open_dialogs(monkey)[-1].findChild(QueryField).field, text)
    controls.close_dialogs(monkey)


def pin(monkey):
    if monkey.chance(0.5):  # A model that is still being trained cannot be pinned.
        monkey.settle()
    monkey.menu("Pin this model")


def check_my_answer(monkey):
    monkey.window.tab_pane.open("check")
    page = monkey.window.tab_pane.tabs["check"]
    controls.press(page.form.buttons[monkey.pick(page.form.buttons)])
    sizes = [monkey.scene.x.shape[1], len(monkey.scene.training_rows), 1]
    vector = ", ".join(monkey.random.choices(controls.NUMBERS, k=monkey.pick(sizes)))
    monkey.note(vector[:60])
    page.b.setText(monkey.pick(controls.TEXTS))
    controls.fill_in(page.vectors[page.form.value], vector)


def hide_or_show_the_answer(monkey):
    # Mostly show it, as a hidden answer leaves little else to try.
    if monkey.document.view.hides_answer or monkey.chance(0.3):
        monkey.menu(OVERLAYS[HIDE_ANSWER])
    if monkey.document.view.hides_answer:
        assert all(pane.picture.answer is None for pane in monkey.area.panes)


def check_against_a_cold_fit(monkey):
    monkey.check_against_a_cold_fit()


WEIGHTS = {
    keys: 3,
    resize: 1,
    click: 6,
    drag: 6,
    tool: 3,
    edit: 6,
    travel: 4,
    look: 5,
    mode: 4,
    compare: 1,
    slide: 4,
    model: 4,
    switch: 2,
    many_classes: 3,
    data_bar: 2,
    tab: 5,
    dataset: 3,
    typed_kernel: 2,
    typed_map: 1,
    query: 3,
    pin: 2,
    check_my_answer: 2,
    hide_or_show_the_answer: 2,
    check_against_a_cold_fit: 4,
}
