"""A user who does anything in any order, and mostly without waiting for a fit to end."""

import gc
import random
import sys
import threading
import time
import traceback
from collections import Counter, deque

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QInputDialog, QMessageBox

from svmviz.gui.common import dialogs
from svmviz.gui.common.dialogs import Answer, ChangedFileAnswer
from svmviz.svm import interrupts
from tests.gui.user import User

TRAIL = 12  # actions that are shown with a failure
COLLECT_EVERY = 20  # actions
# Some settings make a fit take minutes, and the monkey then presses Stop, as a user would.
PATIENCE = 4  # seconds of the processor's time, so that a busy computer changes nothing
HANG = 120  # seconds on the clock, after which a wait is a failure


def _countdown():
    end = time.process_time() + PATIENCE
    return lambda: time.process_time() > end


class Monkey(User):
    """Each action is a function of the monkey. A failure is noted, and the run goes on."""

    def __init__(self, qtbot, monkeypatch, folder, seed):
        self.folder, self.seed = folder, seed
        self.random = random.Random(seed)
        self.done = 0  # actions
        self.checks = Counter()  # against a cold fit
        self.failures = []
        self.trail = deque(["start"], maxlen=TRAIL)
        self.file_to_open = None
        self.changed_file_answers = []
        monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _trace: self.fail(error))
        monkeypatch.setattr(threading, "excepthook", lambda failure: self.fail(failure.exc_value))
        self._answer_questions(monkeypatch)
        super().__init__(qtbot)

    def run(self, weights, count):
        for number in range(count):
            # Timing decides what is on show, but it must not change the actions that follow.
            self.random = random.Random(f"{self.seed} {number}")
            (action,) = self.random.choices(list(weights), weights.values())
            self.trail.append(f"{number} {action.__name__}")
            self.attempt(action)
            self.let_events_run()
            if number % COLLECT_EVERY == 0:
                gc.collect(1)
            self.done += 1

    def attempt(self, action):
        try:
            action(self)
        except Exception as error:
            self.fail(error)

    def _situation(self):
        scene = self.scene
        return f"{scene.title}, {len(scene.points)} points, {scene.settings}, {self.document.view}"

    def fail(self, error):
        lines = [
            f"Failure with seed {self.seed}, after:",
            *self.trail,
            self._situation(),
            "".join(traceback.format_exception(error)),
        ]
        self.failures.append("\n".join(lines))
        print(self.failures[-1], flush=True)

    def let_events_run(self):
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self, done):
        self.qtbot.waitUntil(lambda: bool(done()), timeout=1000 * HANG)

    def settle(self):
        is_too_long = _countdown()

        def has_settled():
            if is_too_long():
                self.area.stop()
            return self.area.settled

        self.wait(has_settled)
        return super().settle()

    def check_against_a_cold_fit(self):
        self.settle()
        models = [pane.result.fit.model for pane in self.area.panes if not pane.result.steps]
        if not any(model and model.verdict.status == "stopped" for model in models):
            with interrupts.stop_when(_countdown()):
                super().check_against_a_cold_fit()
                self.checks["made"] += 1
                return
        self.checks["too slow"] += 1
        print(f"Too slow to check: {self._situation()}")

    def leave(self):
        QGuiApplication.clipboard().clear()  # Offscreen Qt crashes at exit if it holds our data.
        super().leave()

    # Choices

    def note(self, text):
        self.trail[-1] += f" | {text}"

    def pick(self, options, name=str):
        chosen = self.random.choice(list(options))
        self.note(repr(name(chosen))[:60])
        return chosen

    def chance(self, probability):
        return self.random.random() < probability

    def place(self):
        port = self.canvas.port
        shares = np.array([self.random.uniform(0.05, 0.95), self.random.uniform(0.05, 0.95)])
        return port.units(shares * [port.frame.width, port.frame.height])

    def menu(self, *texts):
        self.window.menus.actions[self.pick(texts)].trigger()

    # Modal questions

    def _answer_questions(self, monkeypatch):
        def answer_with(owner, name, reply):
            def ask(*arguments, **_):
                answer = reply(*arguments)
                QCoreApplication.processEvents()  # as a real dialog does while it waits
                return answer

            monkeypatch.setattr(owner, name, ask)

        unsaved = [Answer.Save, Answer.Discard, Answer.Discard, Answer.Cancel]
        names = ["A", "+1", "", "<b>&", "=1+1", "a long name " * 9]
        yes_or_no = [Answer.Yes, Answer.No]
        answer_with(dialogs, "ask_open_path", self._path_to_open)
        answer_with(dialogs, "ask_save_path", self._path_to_save)
        answer_with(dialogs, "ask_about_changed_file", self._answer_about_changed_file)
        answer_with(dialogs, "ask_about_unsaved", lambda *_: self.pick(unsaved))
        answer_with(QInputDialog, "getText", lambda *_: (self.pick(names), True))
        answer_with(QMessageBox, "warning", lambda *_: self.pick(yes_or_no))

    def _path_to_open(self, _parent, _title, filters):
        if filters.startswith("Lessons"):
            return self.folder / "saved.toml"
        return self.file_to_open

    def _path_to_save(self, _parent, _title, _stem, kinds):
        return self.folder / f"saved{self.pick(kinds.values())}"

    def _answer_about_changed_file(self, *_):
        self.changed_file_answers.append(self.pick(ChangedFileAnswer))
        return self.changed_file_answers[-1]
