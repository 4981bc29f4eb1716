"""Actions on lessons and scene files, which another program may change at any time."""

from functools import cache

import numpy as np

from svmviz.formats import lesson_file, lesson_writer
from svmviz.formats.scenes import scene_file
from svmviz.gui.common.dialogs import ChangedFileAnswer
from svmviz.gui.export.exporter import DATA_FORMATS
from svmviz.scene.lessons.lesson import BUILT_IN
from tests.gui.monkey import controls

CAPTIONS = ["Look.", r"So $\alpha_i \le C$.", r"$\frac{1$", '"""\\', "<b>&\n\nmore", ""]
lesson = cache(lesson_file.load)


def play_a_lesson(monkey):
    bar = monkey.window.lessons
    if bar.lesson is None:
        bar.start(lesson(monkey.pick(BUILT_IN, lambda path: path.name)))
    elif monkey.chance(0.3):
        controls.press(bar.end)
    else:
        monkey.menu("Next lesson step", "Next lesson step", "Previous lesson step")


def lessons_menu(monkey):
    menu = monkey.window.teaching.menu
    menu.aboutToShow.emit()
    entries = {each.text(): each for each in menu.actions() if each.isVisible()}
    texts = ["Open a lesson…", "Make a lesson", "Edit a lesson…", "Edit this lesson"]
    entries[monkey.pick(text for text in texts if text in entries)].trigger()


def edit_a_lesson(monkey):
    teaching = monkey.window.teaching
    editor = teaching.editor
    if not teaching.made.is_open:
        teaching.made.begin()
    if editor.caption.isVisible() and monkey.chance(0.7):
        controls.use_a_control_of(monkey, editor)
        return
    controls.press(editor.add)
    if editor.caption.isVisible():
        monkey.random.choice([editor.caption, editor.task]).setPlainText(monkey.pick(CAPTIONS))


def save_or_open(monkey):
    monkey.file_to_open = monkey.folder / "saved.svmviz"
    monkey.menu("Save", "Save as…", "Open…", "Open…")


def export(monkey):
    monkey.menu(*DATA_FORMATS)


def _finish_saving(monkey):
    monkey.wait(lambda: not monkey.window.files.saving)
    monkey.window.teaching.made.finish_saving()


def change_a_file(monkey):
    _finish_saving(monkey)  # Windows does not let two programs write one file.
    path = monkey.folder / monkey.pick(["saved.svmviz", "saved.toml"])
    content = path.read_bytes() if path.exists() else b""
    change = monkey.pick(["extend", "extend", "cut", "delete"])
    if change == "delete":
        path.unlink(missing_ok=True)
    else:
        path.write_bytes(content + b"\n" if change == "extend" else content[: len(content) // 2])


def check_what_would_be_saved(monkey):
    saved, made = monkey.document.work.draft.saved, monkey.window.teaching.made.lesson
    _assert_alike(saved.scene, scene_file.decode(scene_file.encode(saved)).scene)
    if made.steps:
        path = monkey.folder / "checked.toml"
        lesson_writer.save(path, made)
        for ours, read in zip(made.steps, lesson_file.load(path).steps, strict=True):
            assert read.caption.strip() == ours.caption.strip()
            _assert_alike(ours.scene, read.scene)


def _assert_alike(scene, read):
    assert (read.settings, read.classes) == (scene.settings, scene.classes)
    assert (len(read.queries), len(read.pins)) == (len(scene.queries), len(scene.pins))
    assert np.array_equal(read.points.test, scene.points.test)
    assert np.allclose(read.x, scene.x)


def save_over_a_changed_file(monkey):
    """The other program's change survives, unless the user says to overwrite it."""
    files, path = monkey.window.files, monkey.folder / "shared.svmviz"
    monkey.wait(lambda: not files.reading)
    monkey.document.end()
    draft = monkey.document.work.draft
    files.save_to(path)
    _finish_saving(monkey)
    if monkey.document.work.draft is not draft:  # A lesson has arrived meanwhile.
        return
    theirs = path.read_bytes() + b"\n"
    path.write_bytes(theirs)
    monkey.changed_file_answers.clear()
    files.save()
    _finish_saving(monkey)
    answer = monkey.changed_file_answers[0]
    assert (path.read_bytes() == theirs) == (answer is not ChangedFileAnswer.OVERWRITE)


WEIGHTS = {
    play_a_lesson: 2,
    lessons_menu: 1,
    edit_a_lesson: 4,
    check_what_would_be_saved: 1,
    save_or_open: 2,
    export: 1,
    change_a_file: 1,
    save_over_a_changed_file: 1,
}
