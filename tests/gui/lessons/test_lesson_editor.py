"""Making a lesson in the window, and never losing it."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmviz.formats import lesson_file
from svmviz.gui.common import dialogs
from svmviz.gui.common.dialogs import Answer, ChangedFileAnswer
from svmviz.scene.datasets import catalog
from svmviz.scene.lessons.lesson import BUILT_IN
from tests.gui.user import CTRL

Key = Qt.Key


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.toml"


@pytest.fixture
def answers(monkeypatch, path):
    queue = []
    monkeypatch.setattr(dialogs, "ask_about_changed_file", lambda *_, **__: queue.pop(0))
    monkeypatch.setattr(dialogs, "ask_about_unsaved", lambda *_: queue.pop(0))
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: path)
    monkeypatch.setattr(dialogs, "ask_open_path", lambda *_: path)
    yield queue
    assert not queue


def choose(user, text):
    menu = user.window.teaching.menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()
    user.wait(lambda: not user.window.teaching.made.reading.running)


def add_step(user, caption):
    user.settle()
    user.press(user.window.teaching.editor.add)
    user.type(caption)


def click_step(user, place):
    steps = user.window.teaching.editor.steps
    centre = steps.visualItemRect(steps.item(place)).center()
    QTest.mouseClick(steps.viewport(), Qt.MouseButton.LeftButton, pos=centre)


def captions(lesson):
    return [step.caption for step in lesson.steps]


def save(user):
    user.press(user.window.teaching.editor.save)
    user.window.teaching.made.finish_saving()


@pytest.fixture
def made(user, answers):
    choose(user, "Make a lesson")
    add_step(user, "one")
    user.click((6, 0))
    add_step(user, "two")
    user.load(catalog.build("moons"))
    user.canvas.zoom(2)
    add_step(user, "three")
    return user.window.teaching.made


def test_present_plays_the_lesson_and_its_end_returns_to_the_editor(user, made):
    editor, bar = user.window.teaching.editor, user.window.lessons
    mine, region = user.scene, user.document.view.region
    user.press(editor.present)
    assert user.window.presenting and not editor.isVisible()
    for caption, count in (("one", 100), ("two", 101), ("three", 200)):
        assert (bar.caption.text(), len(user.fit.scene.points)) == (caption, count)
        user.key(Key.Key_PageDown)
    assert bar.lesson.steps[2].view.region == region
    user.press(bar.next)
    assert editor.isVisible() and not user.window.presenting and user.scene is mine


def test_steps_are_reordered_replaced_removed_and_brought_back(user, made):
    editor = user.window.teaching.editor
    user.press(editor.up)
    assert captions(made.lesson) == ["one", "three", "two"]
    click_step(user, 0)
    assert len(user.scene.points) == 100 and editor.caption.toPlainText() == "one"
    user.document.toggle_overlay("band")
    user.press(editor.update_step)
    assert made.lesson.steps[0].view.overlays == {"band"}
    user.press(editor.remove)
    assert captions(made.lesson) == ["three", "two"]
    user.window.message_bar._choices.itemAt(0).widget().click()
    assert captions(made.lesson) == ["one", "three", "two"]


def test_a_saved_lesson_reopens_for_editing_and_closes_without_a_question(user, made, path):
    user.key(Key.Key_S, CTRL)
    made.finish_saving()
    user.press(user.window.teaching.editor.end)
    assert not user.window.teaching.editor.isVisible()
    choose(user, "Edit a lesson…")
    assert captions(made.lesson) == ["one", "two", "three"] and made.filed.path == path
    assert len(user.scene.points) == 100 and user.window.close()


def test_an_unsaved_lesson_is_asked_about_before_anything_takes_its_place(
    user, made, answers, path
):
    shutil.copy(BUILT_IN[0], path)
    answers += [Answer.Cancel] * 4
    assert not user.window.close()
    choose(user, "Make a lesson")
    choose(user, "Edit a lesson…")
    user.press(user.window.teaching.editor.end)
    assert captions(made.lesson) == ["one", "two", "three"]
    answers.append(Answer.Save)
    choose(user, "Make a lesson")
    assert not made.lesson.steps and len(lesson_file.load(path).steps) == 3


def test_a_file_written_by_hand_is_not_saved_over_unasked(user, answers, path):
    shutil.copy(BUILT_IN[0], path)
    choose(user, "Edit a lesson…")
    assert user.window.teaching.made.lesson.steps and user.window.teaching.made.filed.path is None


@pytest.mark.parametrize(
    ("answer", "in_file", "in_window"),
    [
        (ChangedFileAnswer.CANCEL, "theirs", "one"),
        (ChangedFileAnswer.OVERWRITE, "one", "one"),
        (ChangedFileAnswer.RELOAD, "theirs", "theirs"),
    ],
)
def test_save_asks_about_a_changed_file(user, made, answers, path, answer, in_file, in_window):
    save(user)
    path.write_text(path.read_text().replace('"one"', '"theirs"'))
    answers.append(answer)
    save(user)
    user.wait(lambda: not made.reading.running)
    assert (captions(lesson_file.load(path))[0], captions(made.lesson)[0]) == (in_file, in_window)
    assert made.is_unsaved == (in_file != in_window)


def test_a_crash_loses_no_lesson(user, made, answers, path):
    save(user)
    user.type("!")
    recovery = user.window.recovery
    user.wait(lambda: made.filed in recovery._written.values())
    left_by_a_crash = recovery._folder.with_name("dead")
    shutil.copytree(recovery._folder, left_by_a_crash, ignore=shutil.ignore_patterns("lock"))
    answers.append(Answer.Discard)
    made.close()
    recovery.restore()
    user.wait(lambda: made.is_open)
    assert captions(made.lesson) == ["one", "two", "three!"]
    assert made.is_unsaved and made.filed.path == path


def test_a_caption_typesets_its_formulas_and_leaves_a_broken_one_as_text(user):
    lesson, bar = lesson_file.load(BUILT_IN[0]), user.window.lessons
    text = r"<b>So</b> $\frac{1}{2}$, not $\frac{1$, for \$5."
    bar.start(replace(lesson, steps=(replace(lesson.steps[0], caption=text),)))
    user.wait(lambda: not bar.caption.job.running)
    user.window.grab()
    assert bar.caption.formulas == 1 and bar.caption.text() == text.replace(r"\$", "$")


def test_a_lesson_that_is_opened_like_any_other_file_plays(user):
    user.window.files.open(BUILT_IN[0])
    user.wait(lambda: user.window.lessons.lesson)
    choose(user, "Edit this lesson")
    assert user.window.teaching.editor.steps.count() == 3 and user.window.lessons.lesson is None


def test_the_editor_does_not_widen_a_laptops_window(user, made):
    for tab in ("worked", None):
        user.window.tab_pane.open(tab)
        user.qtbot.wait(20)
        assert user.window.size().toTuple() == (1280, 720)
