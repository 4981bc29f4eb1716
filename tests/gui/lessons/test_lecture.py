"""What a lecturer and a student meet on the way through a class."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMenu, QPushButton

from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.explain.worked.queries import query_sections
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.records import Cursor
from svmviz.cli.dispatch import run
from svmviz.formats.exports.formulas import outline
from svmviz.formats.scenes import scene_file
from svmviz.gui import session
from svmviz.gui.panels.class_chips import ClassChips
from svmviz.gui.tabs.scoring.score_table import ScoreTable
from svmviz.scene.lessons.lesson import BUILT_IN
from svmviz.scene.rows import is_table
from svmviz.scene.settings.panes import lifted
from tests.support import built, scene_of


def test_a_lesson_on_the_command_line_is_handed_to_the_window(qapp, monkeypatch):
    monkeypatch.setattr(session, "run", lambda *given: given[-1])
    assert run([str(BUILT_IN[0])]) == BUILT_IN[0]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["fit", str(BUILT_IN[0])], "is a lesson"),
        ([str(BUILT_IN[0]), "--kernel", "linear"], "takes no options"),
        (["missing.toml"], "missing.toml"),
    ],
)
def test_a_lesson_is_never_read_as_a_table(capsys, words, complaint):
    assert run(words) == 2
    assert complaint in capsys.readouterr().err


def test_other_data_leaves_one_named_chip_for_each_class(user):
    chips = user.window.findChild(ClassChips)
    for name in ("three-classes", "xor", "iris", "blobs"):
        user.load(built(name))
        shown = [each for each in chips.findChildren(QPushButton) if each.isVisible()]
        assert set(shown) == {*chips.chips.values(), chips.add}
    assert [chip.text() for chip in chips.chips.values()] == ["−1", "+1"]


def test_every_menu_fits_below_the_menu_bar_of_a_laptop(user):
    assert max(menu.sizeHint().height() for menu in user.window.findChildren(QMenu)) < 640


def test_an_exercise_is_no_table_but_a_click_adds_no_point(user, tmp_path):
    assert run(["exercise", "--kind", "hard", "--count", "1", "-o", str(tmp_path)]) == 0
    user.document.load(scene_file.decode((tmp_path / "1.svmviz").read_bytes()))
    user.settle()
    assert not is_table(user.scene) and user.area.tool == "Select"


def test_steps_of_many_machines_ask_for_one_and_report_no_stopped_solver():
    fit, _ = SceneSteps(built("three-classes")).at(Cursor())
    assert "Choose one" in fit.notice.text and fit.notice.remedy is None


@pytest.mark.parametrize("scheme", ["ovo", "ovr"])
def test_a_query_point_among_three_classes_lists_each_machine(scheme):
    scene = replace(built("three-classes", multiclass=scheme), queries=((2.0, -1.0),))
    lines = [
        block for block in query_sections(fit_scene(scene)) if "@: " in getattr(block, "text", "")
    ]
    assert len(lines) == 3
    if scheme == "ovo":
        assert [line.names[1] for line in lines].count("B") == 2
    else:
        assert [line.names[0] for line in lines if r"\approx -" not in line.text] == [
            "B vs the rest"
        ]


def test_a_typed_map_without_a_value_at_a_test_point_is_refused():
    scene = scene_of([(1, 1), (2, 1), (-1, 1)], [(3, 3), (4, 3)])
    points = replace(scene.points, test=scene.xy[:, 0] < 0)
    fit = fit_scene(lifted(replace(scene, points=points), "x1, x2, log(x1)"))
    assert fit.model is None and "log" in fit.refusal.text


def test_a_sum_in_a_line_of_text_is_little_taller_than_a_bracket():
    sign, bracket = outline(r"\sum", False), outline("(", False)
    assert 0.8 < (sign.ascent + sign.descent) / (bracket.ascent + bracket.descent) < 1.1


def test_the_scores_fit_their_pane_in_present(user):
    user.load(built("breast-cancer"))
    user.window.menus.actions["Present"].trigger()
    user.window.showNormal()
    user.window.resize(1280, 720)
    tab = user.tab("scores")
    user.wait(lambda: tab.split.isVisible())
    user.press(tab.split)
    table = tab.findChild(ScoreTable)
    user.wait(lambda: any("±" in cell.text() for cell in table.cells.values()))
    assert tab.minimumSizeHint().width() <= tab.parentWidget().width()
