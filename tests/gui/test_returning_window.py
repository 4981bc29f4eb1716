"""Closing the window of `svmviz.show`."""

import numpy as np
import pytest

from svmviz.gui.common import dialogs
from svmviz.gui.returning_window import ReturningWindow
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.lessons.lesson import Lesson, LessonStep
from svmviz.scene.scene import Saved
from tests.gui import user as user_module


@pytest.fixture
def questions(monkeypatch):
    asked = []

    def cancel(_parent, text, _others):
        asked.append(text)
        return dialogs.Answer.Cancel

    monkeypatch.setattr(dialogs, "ask_about_unsaved", cancel)
    return asked


@pytest.fixture
def window(qtbot, monkeypatch):
    """With three points removed."""
    monkeypatch.setattr(user_module, "Window", ReturningWindow)
    user = user_module.User(qtbot)
    user.document.edit("Remove", lambda scene: edits.remove_points(scene, np.arange(3)))
    yield user.window
    user.leave()


def test_the_work_that_is_returned_is_not_asked_about(window, questions):
    edited = window.document.scene
    assert window.close()
    assert not questions
    assert window.left.scene is edited


def test_earlier_work_that_is_not_returned_is_asked_about(window, questions):
    window.document.load(Saved(catalog.build("moons")))
    assert not window.close()
    assert len(questions) == 1


def test_work_is_asked_about_once_the_caller_has_gone(window, questions):
    window.abandon()
    assert len(questions) == 1
    assert window.isVisible()


def test_closing_during_a_lesson_returns_the_users_own_work(window, questions):
    edited = window.document.scene
    step = LessonStep("Look.", "", catalog.build("moons"), window.document.view, [])
    window.lessons.start(Lesson("Moons", (step,)))
    assert window.close()
    assert window.left.scene is edited
