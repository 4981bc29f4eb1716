"""Opening, saving, and never losing work."""

import subprocess
import sys
import textwrap
import threading

import pytest
from PySide6.QtCore import QLocale, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from svmviz.analysis.fit import fit_scene
from svmviz.formats import lesson_file
from svmviz.formats.exports import point_files
from svmviz.formats.scenes import scene_file
from svmviz.gui import session
from svmviz.gui.common import dialogs, folders, jobs
from svmviz.gui.files import actions
from svmviz.gui.files.import_dialog import ImportDialog
from svmviz.scene.history import same_content
from svmviz.scene.lessons.lesson import BUILT_IN
from tests.gui.user import CTRL, LEFT, PLAIN, SHIFT, User
from tests.support import built

Answer, Key = dialogs.Answer, Qt.Key


@pytest.fixture
def path(tmp_path, monkeypatch):
    """Where each Save dialog answers to save."""
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "work.svmviz")
    return tmp_path / "work.svmviz"


@pytest.fixture
def answers(monkeypatch):
    """The answers to give when asked about unsaved work."""
    queue = []
    monkeypatch.setattr(dialogs, "ask_about_unsaved", lambda *_: queue.pop(0))
    yield queue
    assert not queue


def test_save_and_open_under_another_locale(user, path):
    QLocale.setDefault(QLocale("de_DE"))
    try:
        user.tab("points").model.write(100, 1, [["1,5", "-0,25"]])
        assert user.window.isWindowModified()
        user.canvas.zoom(2)
        region = user.canvas.region
        user.key(Key.Key_S, CTRL)
        user.settle()
    finally:
        QLocale.setDefault(QLocale("en_US"))
    assert not user.window.isWindowModified() and actions.recent() == [path]
    user.load(built("moons"))
    user.window.files.open(path)
    assert user.fit.scene.xy[-1].tolist() == [1.5, -0.25] and user.canvas.region == region


def test_a_dropped_table_with_two_readings_asks_first(user, tmp_path):
    (table := tmp_path / "t.csv").write_text(
        "<b>a,b,site,kind\n1.5,2.5,s,p\n4.5,,t,q\n2.5,5.5,s,q\n"
    )
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(table))])
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    user.wait(lambda: user.window.findChild(ImportDialog))
    user.press(user.window.findChild(ImportDialog).open_button)
    user.wait(lambda: user.document.scene.title == "t.csv")
    scene = user.fit.scene
    assert scene.axes == ("<b>a", "b") and scene.label_name == "kind"
    assert "1 row skipped" in user.window.data_bar.note.text()
    user.document.undo()
    assert user.fit.scene.title == "Two lines"


def test_a_pasted_table_opens_and_a_bad_one_changes_nothing(user):
    QGuiApplication.clipboard().setText("x\ty\tc\n1.5\t2\ta\n3\t4.5\tb\n")
    user.key(Key.Key_V, CTRL)
    pasted = user.fit.scene
    assert len(pasted.points) == 2
    QGuiApplication.clipboard().setText("x\ty\tc\n1.5\t2\ta\n3\t4o\tb\n5\t6.5\ta\n")
    user.key(Key.Key_V, CTRL)
    assert user.fit.scene is pasted and "Line 3" in user.window.message_bar.text.text()


def test_a_failed_save_keeps_the_work_and_the_window(user, monkeypatch, tmp_path, answers):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "gone" / "work.svmviz")
    user.click((6, 0))
    answers.append(Answer.Save)
    assert not user.window.close()
    assert "Cannot save" in user.window.message_bar.text.text() and user.window.isWindowModified()


def test_closing_asks_about_work_behind_another_dataset(user, path, answers):
    user.click((6, 0))
    moons = user.load(built("moons")).fit.scene
    answers.append(Answer.Cancel)
    assert not user.window.close() and user.scene is moons
    answers.append(Answer.Save)
    assert user.window.close() and len(scene_file.load(path).scene.points) == 101


def test_playing_with_sliders_is_not_asked_about(user, answers):
    user.enter(user.window.model.parameters["C"].field, "3")
    assert user.window.close()


def test_a_file_saved_over_no_longer_matches_the_earlier_scene(user, path):
    user.click((6, 0))
    user.window.files.save()
    user.press(user.window.data_bar.generator.resample)
    user.window.files.save()
    user.settle()
    assert not user.window.isWindowModified()
    user.document.undo()
    assert user.window.isWindowModified()


def test_work_saved_or_begun_in_a_lesson_outlives_it(user, path, answers):
    lessons = user.window.lessons
    lessons.start(lesson_file.load(BUILT_IN[1]))
    user.click((5, -2))
    user.window.files.save()
    user.settle()
    lessons.turn(1)
    user.window.files.new()
    assert lessons.lesson is None
    assert user.window.close() and len(scene_file.load(path).scene.points) == 61


def test_an_unexpected_error_is_logged_and_shown(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    session.report_errors_in(user.window)
    user.area.want("broken", lambda fit: 1 / 0)
    user.wait(user.window.message_bar.isVisible)
    assert "ZeroDivisionError" in (folders.state() / "svmviz.log").read_text()
    user.area.want("broken", None)
    user.click((6, 0))
    assert len(user.fit.scene.points) == 101


def test_the_window_remembers_its_size(user, qtbot):
    user.window.resize(user.window.width(), 650)
    assert user.window.close() and not user.window.windowIcon().isNull()
    again = type(user.window)(scene_file.Saved(user.scene))
    assert again.height() == 650
    again.shut_down()


def child(code):
    """The real app in a process of its own, running `code` once its first picture is up."""
    script = f"""
import numpy as np, os, sys, time
from pathlib import Path
from PySide6.QtCore import QTimer
from svmviz import cli
from svmviz.gui import session
from svmviz.gui.common import folders
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.settings import configure
start = session.start
def act(window):
{textwrap.indent(textwrap.dedent(code), "    ")}
def started(*arguments):
    window = start(*arguments)
    window.area.ready.connect(lambda: QTimer.singleShot(0, lambda: act(window)))
    return window
session.start = started
sys.exit(cli.main([]))
"""
    return subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_closing_in_mid_fit_exits_cleanly():
    process = child("""
        slow = catalog.build("moons", 9000, 0.4)
        slow = configure.with_settings(slow, C=1e6, solver="smo", max_iter=10**12)
        window.document.edit("Slow", lambda _: slow)
        window.area.progress.connect(lambda _: window.close())
    """)
    assert (
        process.communicate(timeout=120)[1].replace(
            "This plugin does not support propagateSizeHints()\n", ""
        ),
        process.returncode,
    ) == ("", 0)


def test_work_comes_back_after_two_windows_are_killed_one_in_mid_save(qtbot, tmp_path):
    path = tmp_path / "kept.svmviz"
    scene_file.save(path, scene_file.Saved(built("five-points")))
    old = path.read_bytes()
    code = """
        xy = np.full(({count}, 2), 9.0)
        window.document.edit("Add", lambda scene: edits.add_points(scene, xy, 0))
        def watch():
            if window.recovery._written and not window.files.saving:
                os.fsync = lambda _: (print("ready", flush=True), time.sleep(99))
                window.files.save_to(Path({path!r})) if {saving} else print("ready", flush=True)
        window.timer = QTimer(interval=20, timeout=watch)
        window.timer.start()
    """
    processes = [
        child(code.format(count=count, path=str(path), saving=count == 1)) for count in (1, 2)
    ]
    try:
        assert [process.stdout.readline() for process in processes] == ["ready\n"] * 2
        user = User(qtbot)
        assert not user.window.offer.isVisible()  # Their windows are alive.
        user.leave()
    finally:
        for process in processes:
            process.kill()
            process.communicate()
    assert path.read_bytes() == old

    user = User(qtbot)
    assert user.window.offer.isVisible()
    user.window.recovery.restore()
    user.wait(lambda: user.window.isWindowModified())
    works = user.document.drafts.unsaved()
    assert sorted(len(work.latest.points) for work in works) == [101, 102]
    assert same_content(works[0].latest, user.fit.scene)
    assert not user.window.recovery.claim_orphans()
    user.leave()


def test_a_cancelled_close_forgets_nothing(user, path, answers):
    for name in ("moons", "xor"):
        user.load(built(name))
        user.click((0.3, 0.2), keys=SHIFT)
    user.load(built("circles"))
    scene_file.save(path, scene_file.Saved(built("blobs")))
    user.window.files.open(path)
    user.settle()
    answers += [Answer.Discard, Answer.Cancel]
    assert not user.window.close()
    user.click((0.3, 0.2), keys=SHIFT)
    assert len(user.document.drafts.unsaved()) == 3
    user.document.undo()
    user.document.undo()
    assert user.scene.title == "Circles" and user.document.work.draft.path is None


def test_a_new_sample_of_a_saved_scene_is_asked_about_once(user, path):
    user.window.files.save()
    user.settle()
    for _ in range(3):
        user.press(user.window.data_bar.generator.resample)
    sample = user.scene
    user.load(built("moons"))
    assert [work.latest for work in user.document.drafts.unsaved()] == [sample]


def test_a_failed_exports_warning_goes_with_the_next_export(user, monkeypatch, tmp_path):
    paths = [tmp_path / "points.csv", tmp_path / "no folder" / "points.csv"]
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: paths.pop())
    user.window.exporter.data("Points as CSV…")
    user.wait(user.window.message_bar.isVisible)
    user.window.exporter.data("Points as CSV…")
    user.wait(lambda: user.window.status.help.text() == "Saved points.csv.")
    assert not user.window.message_bar.isVisible()


def test_closing_waits_for_an_export(user, monkeypatch, tmp_path):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "sweep.gif")
    user.window.exporter.animation("C")
    assert not user.window.close()
    user.wait(lambda: not user.window.isVisible())
    assert (tmp_path / "sweep.gif").read_bytes().startswith(b"GIF")


def test_an_export_during_the_steps_holds_the_finished_model(user, monkeypatch, tmp_path):
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "points.csv")
    optimum = point_files.points_csv(fit_scene(user.scene))
    user.tab("steps")
    user.window.exporter.data("Points as CSV…")
    user.wait((tmp_path / "points.csv").exists)
    assert (tmp_path / "points.csv").read_bytes() == optimum


def test_data_that_arrives_in_mid_drag_is_not_dragged(user):
    user.drag(user.scene.xy[0], (3, 3), release=False)
    moons = built("moons")
    user.document.load(scene_file.Saved(moons))
    user.hover((1, 1))
    user.release()
    assert user.fit.scene is moons


def test_an_error_on_any_thread_is_shown(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    session.report_errors_in(user.window)
    jobs.start_thread(lambda: 1 / 0)
    user.wait(lambda: "ZeroDivisionError" in user.window.message_bar.text.text())


def test_closing_never_saves_an_earlier_version_over_a_later(user, path, answers, monkeypatch):
    user.window.files.save()
    user.settle()
    user.click((6, 0))
    user.press(user.window.data_bar.generator.resample)
    user.window.files.save()
    user.settle()
    latest, other = path.read_bytes(), path.with_name("other.svmviz")
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: other)
    answers.append(Answer.Save)
    assert user.window.close()
    assert path.read_bytes() == latest and len(scene_file.load(other).scene.points) == 101


def test_a_cancelled_close_returns_to_compare(user, answers):
    user.click((6, 0))
    user.load(built("moons"))
    user.area.set_mode("Compare")
    answers.append(Answer.Cancel)
    assert not user.window.close() and len(user.area.panes) == 2
