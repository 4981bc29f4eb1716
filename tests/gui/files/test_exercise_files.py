import pytest

from svmviz.cli.dispatch import run
from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.scenes import scene_file
from svmviz.gui.export.exercise_dialog import ExerciseDialog
from svmviz.gui.export.exercise_files import write_exercises


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def test_the_command_writes_a_sheet_a_key_and_scenes_with_the_answer_hidden(qapp, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert run(["exercise", "--kind", "soft", "--count", "2", "-o", str(tmp_path)]) == 0
    assert names_in(tmp_path) == {"notes.txt", "sheet.pdf", "key.pdf", "1.svmviz", "2.svmviz"}
    assert (tmp_path / "key.pdf").read_bytes().startswith(b"%PDF")
    view = scene_file.load(tmp_path / "2.svmviz").view
    assert view.hides_answer and view.tab == "check"


@pytest.mark.parametrize("name", ["key.pdf", "Sheet.PDF", "7.svmviz"])
def test_earlier_work_is_never_replaced_or_mixed_in(qapp, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"already holds {name}"):
        write_exercises("hard", 1, 1, tmp_path)
    assert names_in(tmp_path) == {name} and (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize("words", [["--count", "0"], ["--count", "21"], ["--seed", "-1"], ["iris"]])
def test_a_bad_request_is_refused_before_anything_is_made(qapp, tmp_path, words):
    assert run(["exercise", "--kind", "hard", "-o", str(tmp_path / "new"), *words]) == 2
    assert not names_in(tmp_path)


def test_a_failed_write_leaves_no_half_set(qapp, tmp_path, monkeypatch):
    def write(path, data):
        if path.name == "1.svmviz":
            raise InputError("The disk is full.")
        path.write_bytes(data)

    monkeypatch.setattr(disk, "write_bytes", write)
    with pytest.raises(InputError, match="full"):
        write_exercises("hard", 1, 1, tmp_path)
    assert not names_in(tmp_path)


def test_the_window_makes_exercises_and_says_what_is_wrong_with_a_seed(user, tmp_path):
    user.window.menus.actions["Make exercises…"].trigger()
    dialog = user.window.findChild(ExerciseDialog)
    dialog.parent_folder.setText(str(tmp_path))
    dialog.count.setValue(1)
    dialog.seed.setText("seven")
    user.press(dialog.write)
    assert "whole number" in dialog.complaint.text()
    dialog.seed.setText("7")
    user.press(dialog.write)
    user.wait(user.window.message_bar.isVisible)
    assert names_in(tmp_path / "exercises-hard-7") == {"sheet.pdf", "key.pdf", "1.svmviz"}
