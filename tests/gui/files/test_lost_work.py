"""A file that has changed on disk, and recovery from a damaged folder or on a full disk."""

import os
import shutil
import signal
from contextlib import contextmanager

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmviz.formats.options import Options
from svmviz.formats.scenes import scene_file
from svmviz.formats.source import open_source
from svmviz.gui.common import dialogs, folders
from svmviz.gui.common.dialogs import Answer, ChangedFileAnswer
from svmviz.gui.window import Window
from svmviz.scene import edits
from svmviz.scene.scene import Saved
from tests.gui.user import User
from tests.support import built


def with_more(scene, count):
    return edits.add_points(scene, np.full((count, 2), 9.0), 0)


def add_point(user):
    user.document.edit("Add", lambda scene: with_more(scene, 1))


def count_in(path):
    return len(scene_file.load(path).scene.points)


def change_elsewhere(path):
    """Add 50 points to the file, and leave its times as they were."""
    before = path.stat()
    scene_file.save(path, Saved(with_more(scene_file.load(path).scene, 50)))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def save(user):
    user.window.files.save()
    user.settle()


@pytest.fixture
def path(tmp_path):
    scene_file.save(tmp_path / "work.svmviz", Saved(built("five-points")))
    return tmp_path / "work.svmviz"


@pytest.fixture
def opened(user, path):
    user.window.files.open(path)
    user.settle()
    return user


@pytest.fixture
def answers(monkeypatch, tmp_path):
    """The answers to give about a changed file or unsaved work. Save as names other.svmviz."""
    queue = []
    monkeypatch.setattr(dialogs, "ask_about_changed_file", lambda *_: queue.pop(0))
    monkeypatch.setattr(dialogs, "ask_about_unsaved", lambda *_: queue.pop(0))
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / "other.svmviz")
    yield queue
    assert not queue


@pytest.mark.parametrize(
    ("answer", "in_file", "closes"),
    [
        (ChangedFileAnswer.CANCEL, 55, False),
        (ChangedFileAnswer.RELOAD, 55, False),
        (ChangedFileAnswer.SAVE_AS, 55, True),
        (ChangedFileAnswer.OVERWRITE, 6, True),
    ],
)
def test_saving_on_closing_asks_about_a_changed_file(
    opened, path, answers, answer, in_file, closes
):
    add_point(opened)
    change_elsewhere(path)
    answers += [Answer.Save, answer]
    assert opened.window.close() == closes
    assert count_in(path) == in_file
    if answer is ChangedFileAnswer.SAVE_AS:
        assert count_in(path.with_name("other.svmviz")) == 6


def test_a_file_that_was_touched_deleted_or_saved_here_is_not_asked_about(opened, path, answers):
    for count, disturb in enumerate((path.touch, path.touch, path.unlink), 6):
        disturb()
        add_point(opened)
        save(opened)
        assert count_in(path) == count


@pytest.mark.parametrize("added", [0, 1])
def test_reload_keeps_the_users_version(opened, path, answers, added):
    if added:
        add_point(opened)
    change_elsewhere(path)
    answers.append(ChangedFileAnswer.RELOAD)
    save(opened)
    assert len(opened.scene.points) == 55 and not opened.window.isWindowModified()

    opened.document.undo()
    assert len(opened.scene.points) == 5 + added
    answers.append(ChangedFileAnswer.CANCEL)
    save(opened)

    opened.document.redo()
    answers.append(Answer.Save)
    assert opened.window.close()
    assert (count_in(path), count_in(path.with_name("other.svmviz"))) == (55, 5 + added)


def test_a_scene_from_the_command_line_is_compared_with_what_was_read(qtbot, path, answers):
    unchanged = path.read_bytes()
    saved = open_source(str(path), Options())
    change_elsewhere(path)
    window = Window(saved, path)
    answers.append(ChangedFileAnswer.CANCEL)
    window.files.save()
    qtbot.waitUntil(lambda: not window.files.saving)
    assert count_in(path) == 55 and window.isWindowModified()
    path.write_bytes(unchanged)
    window.files.save()
    qtbot.waitUntil(lambda: not window.isWindowModified())
    window.shut_down()


@pytest.mark.parametrize(
    ("key", "answer"),
    [(Qt.Key.Key_Return, ChangedFileAnswer.SAVE_AS), (Qt.Key.Key_Escape, ChangedFileAnswer.CANCEL)],
)
def test_enter_and_escape_never_overwrite(user, key, answer):
    QTimer.singleShot(0, lambda: QTest.keyClick(QApplication.activeModalWidget(), key))
    assert dialogs.ask_about_changed_file(user.window, "work.svmviz") is answer


def backed_up(user, path):
    """Add a point to the file's scene, and return the window's recovery folder."""
    user.window.files.open(path)
    user.settle()
    add_point(user)
    user.wait(lambda: user.window.recovery._written)
    (folder,) = (folders.state() / "recovery").iterdir()
    return folder


@pytest.fixture
def dead_folder(qtbot, path):
    """A recovery folder as a crash leaves it: its lock names a process that is gone."""
    user = User(qtbot)
    live_folder = backed_up(user, path)
    folder = shutil.copytree(live_folder, live_folder.with_name("dead"))
    user.leave()
    _, rest = (folder / "lock").read_bytes().split(b"\n", 1)
    (folder / "lock").write_bytes(b"2147483646\n" + rest)
    return folder


@contextmanager
def restarted(qtbot):
    user = User(qtbot)
    try:
        assert user.window.offer.isVisible()
        user.window.recovery.restore()
        user.wait(lambda: len(user.scene.points) == 6)
        yield user
    finally:
        user.leave()


@contextmanager
def full_disk():
    """No file can grow. This stops Qt's writes too, which a patch of Python's would not."""
    resource = pytest.importorskip("resource", reason="Windows cannot limit the size of files")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:9]),
    "missing": lambda path: path.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("pattern", ["lock", "*.home", "*.digest"])
def test_a_whole_copy_opens_whatever_became_of_the_other_files(
    qtbot, dead_folder, path, pattern, damage
):
    (victim,) = dead_folder.glob(pattern)
    DAMAGE[damage](victim)
    with restarted(qtbot) as user:
        assert user.document.work.draft.path == (None if pattern == "*.home" else path)
        user.wait(lambda: not dead_folder.exists())


@pytest.mark.parametrize("damage", ["empty", "zeroed", None])
def test_a_live_windows_folder_is_never_taken(user, path, damage):
    if damage and os.name == "nt":
        pytest.skip("Windows lets nobody write to a lock that is held")
    live_folder = backed_up(user, path)
    if damage:
        DAMAGE[damage](live_folder / "lock")
    other = Window(Saved(built("five-points")))
    claimed = other.recovery.claim_orphans()
    other.shut_down()
    assert not claimed and (live_folder / "lock").exists()


def test_on_a_full_disk_the_copy_opens_and_stays_until_there_is_a_new_one(qtbot, dead_folder):
    with full_disk(), restarted(qtbot) as user:
        user.wait(lambda: "not being backed up" in user.window.message_bar.text.text())
        assert any(dead_folder.glob("*.svmviz"))
    assert not dead_folder.exists()


def test_restored_work_is_saved_unasked_to_an_unchanged_file(qtbot, dead_folder, path, answers):
    with restarted(qtbot) as user:
        save(user)
    assert count_in(path) == 6


@pytest.mark.parametrize("has_digest", [True, False], ids=["current", "left by 0.1"])
def test_restored_work_never_replaces_a_newer_file(qtbot, dead_folder, path, answers, has_digest):
    if not has_digest:
        next(dead_folder.glob("*.digest")).unlink()
    change_elsewhere(path)
    answers.append(ChangedFileAnswer.CANCEL)
    with restarted(qtbot) as user:
        save(user)
    assert count_in(path) == 55
