"""Applying the window's model to another file, and taking one as the test set."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from svmviz.gui.common import dialogs
from svmviz.scene.history import same_content
from svmviz.scene.scene import Split
from svmviz.scene.settings import configure
from tests.support import built

APPLY, TEST_SET = "Apply the model to a file…", "Use a file as the test set…"


@pytest.fixture
def choose(user, tmp_path, monkeypatch):
    """Picks a menu entry for a file of that text, and gives what the window then says."""

    def choose_entry(entry, text, output="out.csv"):
        (tmp_path / "new.csv").write_text(text)
        monkeypatch.setattr(dialogs, "ask_open_path", lambda *_: tmp_path / "new.csv")
        monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: tmp_path / output)
        said = []
        user.document.messages.posted.connect(said.append)
        user.window.menus.actions[entry].trigger()
        user.wait(lambda: any(each.text and not each.is_status for each in said))
        return next(each.text for each in said if each.text and not each.is_status)

    return choose_entry


def test_applying_the_model_writes_the_windows_answers_and_says_so(user, choose, tmp_path):
    said = choose(APPLY, "y,x\n1,2\n,5\n-1,-3\n")
    assert "Predicted 2 rows of new.csv" in said and "1 row cannot be predicted" in said
    f = pd.read_csv(tmp_path / "out.csv").f.to_numpy()
    assert f[[0, 2]] == approx(user.fit.decide(np.array([[2.0, 1], [-3, -1]])))


def test_predictions_replace_neither_their_input_nor_a_file_after_an_error(user, choose, tmp_path):
    assert "would replace" in choose(APPLY, "x,y\n1,2\n", output="new.csv")
    user.load(built("iris"))
    assert "petal width (cm) is missing" in choose(APPLY, "petal length (cm),b\n1,2\n")
    assert not (tmp_path / "out.csv").exists()


def test_a_test_file_changes_no_model_replaces_the_last_and_can_be_undone(user, choose):
    scene = configure.with_settings(configure.standardized(built("moons"), True), gamma=0.7)
    values = user.load(scene).fit.values
    assert "2 rows of new.csv" in choose(TEST_SET, "x,y,class\n100,2,+1\n-50,1,-1\n")
    assert user.fit.values[: len(values)] == approx(values)
    assert "1 row skipped" in choose(TEST_SET, "x,y,class\n1,2,+1\n,1,-1\n")
    assert user.scene.xy[user.scene.points.test].tolist() == [[1, 2]]
    user.document.undo()
    user.document.undo()
    assert same_content(user.scene, scene)


def test_held_out_points_return_to_training_when_a_file_takes_their_place(user, choose):
    scene = configure.with_split(built("moons"), Split(0.3))
    user.load(scene)
    assert "now trained on" in choose(TEST_SET, "x,y,class\n1,2,+1\n")
    assert len(user.scene.training_rows) == len(scene.points)


@pytest.mark.parametrize("share", [0.0, 0.3])
def test_a_test_file_is_named_as_such_and_never_joins_the_training_rows(user, choose, share):
    count, shares = len(user.scene.points), user.window.data_bar.share
    choose(TEST_SET, "x,y,class\n1,2,+1\n")
    assert shares.currentText() == "Test on a file"
    user.choose(shares, share)
    assert (len(user.scene.points), shares.value) == (count, share)
