"""Exports that need Qt."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtWidgets import QMessageBox

from svmviz.gui.common import dialogs, theme
from svmviz.gui.export import figure_files, figures
from svmviz.scene import edits
from svmviz.scene.inputs.columns import Column
from svmviz.scene.scene import Split
from svmviz.scene.settings import configure
from svmviz.scene.view_state import ViewState
from tests.support import built


@pytest.mark.parametrize("view", ["plane", "compare"])
def test_an_svg_is_well_formed_with_control_characters_in_names(qapp, tmp_path, view):
    odd = "\x00\x01\x0b\x1b\ufffe\uffff<&"
    scene = edits.rename_class(built("moons", 20), 0, "cat" + odd)
    scene = replace(
        scene, columns=(Column("across" + odd), Column("up" + odd)), title="title" + odd
    )
    figure_files.export(
        figures.FigureContent(scene, theme.LIGHT, ViewState(view)), tmp_path / "figure.svg"
    )
    assert "across" in "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())


def test_the_file_of_test_points_is_replaced_only_with_consent(user, monkeypatch, tmp_path):
    user.document.edit("Hold out", lambda scene: configure.with_split(scene, Split(0.3)))
    user.settle()
    training, test = tmp_path / "points.txt", tmp_path / "points.test.txt"
    test.write_text("older work")
    answers = [QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No]
    monkeypatch.setattr(dialogs, "ask_save_path", lambda *_: training)
    monkeypatch.setattr(QMessageBox, "warning", lambda *_: answers.pop())
    user.window.exporter.data("Points in LIBSVM format…")
    assert user.window.status.help.text() == "Nothing was exported."
    assert test.read_text() == "older work" and not training.exists()
    user.window.exporter.data("Points in LIBSVM format…")
    user.wait(lambda: test.name in user.window.status.help.text())
    assert [len(path.read_text().splitlines()) for path in (training, test)] == [70, 30]
