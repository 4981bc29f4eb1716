"""Every other kernel, type, tool and view, beside the plain RBF drag at the same size."""

import statistics
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.measure import heading, line, ms, seconds
from benchmarks.window.driver import Driver, two_lines
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import OVERLAYS, TABS

SIZES = (500, 2000, 20_000)
driver = Driver()
area, window = driver.area, driver.window


def model(count: int, **settings: object) -> float:
    driver.load(two_lines(count, **settings))
    return driver.drag_support()


def classes(count: int, many: int) -> float:
    scene = Scene(classes=())
    for key in range(many):
        scene = edits.add_class(scene)
        middle = 3.0 * np.array(divmod(key, 4 if many > 4 else 2))
        scene = edits.add_points(scene, driver.random.normal(middle, 0.7, (count // many, 2)), key)
    driver.load(scene)
    return driver.drag_support()


def tool(count: int, name: str) -> float:
    driver.load(two_lines(count))
    area.set_tool(name)
    xy = driver.document.scene.xy
    if name == "Select":
        near = np.sort(np.hypot(*(xy - (0.5, 1.2)).T).argsort()[:50])
        driver.document.select(near)
        taken = driver.stroke(driver.pixel(xy[near[0]]))
    else:
        taken = driver.stroke(driver.pixel((0, 2.5)), radius=90)
    area.set_tool("Add")
    return taken


def tab(count: int, name: str, stay: bool = True) -> float:
    driver.load(two_lines(count))
    window.tab_pane.open(name)
    driver.pause(1.0)
    if name == "tune":
        window.tab_pane.tabs[name].cancel()
    if not stay:
        window.tab_pane.open(None)
    if name == "steps" and stay:
        driver.settle()
        taken = statistics.median(
            driver.frame(partial(window.tab_pane.tabs[name].step_by, 1)) for _ in range(40)
        )
    else:
        driver.settle()
        taken = driver.drag_support()
    window.tab_pane.open(None)
    return taken


def mode(count: int, name: str, kind: str = "height", turning: bool = False) -> float:
    driver.load(two_lines(count))
    driver.document.change_view(view=kind if name == "3-D" else name.lower())
    driver.pause(2.0 if kind == "lift" else 0.1)
    driver.settle()
    table = area.view3d.canvas
    taken = (
        statistics.median(seconds(lambda: (table.turn(3, 0), table.repaint())) for _ in range(40))
        if turning
        else driver.drag_support()
    )
    area.set_mode("Plane")
    return taken


def overlaid(count: int) -> float:
    driver.document.change_view(overlays=frozenset(OVERLAYS) - {"line", "no-model", "no-legend"})
    taken = model(count)
    driver.document.change_view(overlays=frozenset())
    return taken


def slider(count: int, name: str) -> float:
    driver.load(two_lines(count))
    return driver.slide(name)


def view(count: int, how: str) -> float:
    driver.load(two_lines(count))
    if how == "pan":
        return driver.stroke(driver.pixel((5, 0)), button=Qt.MouseButton.MiddleButton)
    if how == "zoom":
        return statistics.median(driver.frame(partial(driver.canvas.zoom, 1.03)) for _ in range(30))
    spots = driver.document.scene.xy[:40]
    return statistics.median(
        seconds(
            lambda xy=xy: (
                QTest.mouseMove(driver.canvas, driver.pixel(xy)),
                driver.app.processEvents(),
            )
        )
        for xy in spots
    )


def all_closed(count: int) -> float:
    assert set(window.tab_pane.tabs) == set(TABS)
    return model(count)


CASES = {
    "Linear": partial(model, kernel="linear"),
    "Polynomial": partial(model, kernel="poly", coef0=1.0),
    "Sigmoid": partial(model, kernel="sigmoid", gamma=0.1),
    **{kind: partial(model, type=kind) for kind in ("nu-svc", "one-class", "svr", "nu-svr")},
    "3 classes": partial(classes, many=3),
    "12 classes": partial(classes, many=12),
    "Spray": partial(tool, name="Spray"),
    "Erase": partial(tool, name="Erase"),
    "Move 50 points": partial(tool, name="Select"),
    "C slider": partial(slider, name="C"),
    "γ slider": partial(slider, name="gamma"),
    **{how.title(): partial(view, how=how) for how in ("pan", "zoom", "hover")},
    "Overlays": overlaid,
    **{f"Tab: {entry.title}": partial(tab, name=name) for name, entry in TABS.items()},
    "Tabs closed again": all_closed,
    "Compare": partial(mode, name="Compare"),
    "3-D height, drag": partial(mode, name="3-D"),
    "3-D map, drag": partial(mode, name="3-D", kind="lift"),
    "3-D height, turn": partial(mode, name="3-D", turning=True),
    "3-D map, turn": partial(mode, name="3-D", kind="lift", turning=True),
}


def beside_plain(case, count: int) -> float:
    """The plain drag is timed on both sides of each case, as the machine's speed drifts."""
    before, taken, after = model(count), case(count), model(count)
    return 2 * taken / (before + after)


heading(
    "Frames, as multiples of the plain RBF drag", "Case", *(f"{count:,} points" for count in SIZES)
)
plain = {count: statistics.median(model(count) for _ in range(3)) for count in SIZES}
line("Plain RBF", *map(ms, plain.values()))
for title, case in CASES.items():
    if case is all_closed:  # Only the times from before any tab was opened can show this.
        line(title, *(f"{case(count) / plain[count]:.1f}" for count in SIZES))
    else:
        line(title, *(f"{beside_plain(case, count):.1f}" for count in SIZES))
driver.close()
