"""A state machine uses the real window in any order, mostly without waiting for a fit to end."""

import os
from functools import cache

import numpy as np
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from PySide6.QtCore import QCoreApplication, QEvent, Qt

from svmviz.formats import lesson_file
from svmviz.gui.plot.tools import TOOLS
from svmviz.scene.datasets import catalog
from svmviz.scene.lessons.lesson import BUILT_IN
from svmviz.scene.scene import Saved
from svmviz.scene.view_state import OVERLAYS, TABS
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.types.catalog import TYPES
from tests.gui.user import CTRL, LEFT, RIGHT, User

ACTIONS = int(os.environ.get("SVMVIZ_ACTIONS", "1000"))
SPOTS = st.tuples(st.integers(5, 95), st.integers(5, 95))
Key = Qt.Key
lesson = cache(lesson_file.load)


def choice(options):
    return st.sampled_from(list(options))


def test_the_window_always_ends_where_a_cold_fit_does(qtbot, tmp_path):
    resource = pytest.importorskip("resource")
    done, peaks = [0], []

    class Monkey(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.user = User(qtbot)
            self.window, self.area, self.document = (
                self.user.window,
                self.user.area,
                self.user.document,
            )

        def check_invariants(self, *arguments):
            done[0] += 1
            QCoreApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

        def place(self, spot):
            port = self.user.canvas.port
            return port.units(
                np.array([spot[0] * port.frame.width / 100, spot[1] * port.frame.height / 100])
            )

        @rule(spot=SPOTS, button=choice([LEFT, RIGHT]))
        def click(self, spot, button):
            self.user.click(self.place(spot), button)

        @rule(
            row=st.integers(0, 999),
            spots=st.lists(SPOTS, min_size=1, max_size=3),
            meanwhile=choice([None, None, Key.Key_Z, Key.Key_Escape, Key.Key_Delete]),
        )
        def drag(self, row, spots, meanwhile):
            xy = self.user.scene.xy
            self.user.drag(*xy[row % max(len(xy), 1) :][:1], *map(self.place, spots), release=False)
            if meanwhile:
                self.user.key(
                    meanwhile, CTRL if meanwhile == Key.Key_Z else Qt.KeyboardModifier.NoModifier
                )
                self.user.drag(self.place(spots[0]), self.place((50, 50)), release=False)
            self.user.release()
            self.user.hover(self.place(spots[0]))

        @rule(name=choice(TOOLS))
        def tool(self, name):
            self.area.set_tool(name)

        @rule(
            name=choice(
                [
                    "Undo",
                    "Undo",
                    "Redo",
                    "Copy",
                    "Paste",
                    "Cut",
                    "Delete",
                    "Select all",
                    "Clear the plot",
                    "New",
                    "Add a class",
                    "Remove the current class",
                    "Give the selection the current class",
                    "Snap to grid",
                    "Zoom in",
                    "Zoom out",
                    "Fit to data",
                    "Plane",
                    "Compare",
                    "3-D",
                    "Dark",
                    "Light",
                    "Next lesson step",
                    "Previous lesson step",
                    *OVERLAYS.values(),
                ]
            )
        )
        def menu(self, name):
            self.window.menus.actions[name].trigger()

        @rule(times=st.integers(1, 4), forward=st.booleans())
        def travel(self, times, forward):
            for _ in range(times):
                (self.document.redo if forward else self.document.undo)()

        @rule(
            name=choice(["C", "gamma", "nu", "epsilon", "degree", "coef0"]),
            notch=st.integers(0, 900),
        )
        def slide(self, name, notch):
            self.window.model.parameters[name].slider.setValue(notch)

        @rule(
            kind=choice(TYPES),
            kernel=choice(KERNELS),
            solver=choice(["auto", "auto", "qp", "simplified"]),
            which=st.integers(0, 2),
        )
        def model(self, kind, kernel, solver, which):
            panel = self.window.model
            (panel.type, panel.kernel, panel.solver)[which].chosen.emit(
                (kind, kernel, solver)[which]
            )

        @rule(name=choice(["hard", "standardize", "balanced", "auto"]))
        def switch(self, name):
            if (control := getattr(self.window.model, name)).isVisibleTo(control.parentWidget()):
                control.click()

        @rule(
            share=choice([0.0, 0.3]),
            preset=st.integers(0, 6),
            pane=st.integers(0, 3),
            which=st.integers(0, 3),
        )
        def data_bar(self, share, preset, pane, which):
            bar, pair = self.window.data_bar, self.window.result.pair
            if which == 0:
                bar.share.chosen.emit(share)
            elif which == 1 and self.area.mode == "Compare":
                bar.presets.menu().actions()[preset].trigger()
                self.area.activate(pane % len(self.area.panes))
            elif which == 2 and bar.generator.resample.isVisible():
                bar.generator.resample.click()
            elif pair.isVisible():
                pair.setCurrentIndex(pane)
                pair.chosen.emit(pair.value)

        @rule(
            name=choice([None, *TABS]), steps=st.integers(0, 30), picture=choice(["height", "lift"])
        )
        def drawer(self, name, steps, picture):
            self.window.tab_pane.open(name)
            if name == "steps":
                self.window.tab_pane.tabs[name].step_by(steps)
            if self.document.view.is_3d:
                self.document.change_view(view=picture)

        @rule(name=choice(catalog.DATASETS), many=st.booleans())
        def dataset(self, name, many):
            self.document.load(
                Saved(catalog.build(name, 700 if many and catalog.is_adjustable(name) else None))
            )

        @rule(path=choice([None, *BUILT_IN]))
        def play(self, path):
            self.window.lessons.start(lesson(path)) if path else self.window.lessons.finish()

        @rule(saving=st.booleans())
        def file(self, saving):
            if saving:
                self.window.files.save_to(tmp_path / "work.svmviz")
            else:
                self.window.files.open(tmp_path / "work.svmviz")

        @rule()
        def settle(self):
            self.user.check_against_a_cold_fit()

        def teardown(self):
            try:
                self.user.check_against_a_cold_fit()
            finally:
                self.user.leave()
                peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000)

    run_state_machine_as_test(
        Monkey,
        settings=settings(
            max_examples=ACTIONS // 80 + 2, stateful_step_count=100, phases=[Phase.generate]
        ),
    )
    print(done[0], "actions; peak memory by tenths:", peaks[:: max(1, len(peaks) // 10)], peaks[-1])
    assert done[0] >= ACTIONS
