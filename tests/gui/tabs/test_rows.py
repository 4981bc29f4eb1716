"""The Data tab on a table of many columns."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from svmviz.formats.options import Options
from svmviz.formats.source import open_source
from tests.gui.user import CTRL
from tests.support import PLANTS, built


@pytest.fixture
def tab(user, tmp_path):
    (tmp_path / "plants.csv").write_text(PLANTS, encoding="utf-8")
    user.load(open_source(str(tmp_path / "plants.csv"), Options()).scene)
    tab = user.tab("points")
    user.wait(lambda: tab.model.results is not None)
    return tab


def titles(tab):
    return [
        tab.model.headerData(k, Qt.Orientation.Horizontal) for k in range(tab.model.columnCount())
    ]


def shown(tab, title):
    column = titles(tab).index(title)
    return [tab.model.index(line, column).data() for line in range(tab.model.rowCount() - 1)]


def go_to(tab, line, title):
    tab.view.setFocus()
    tab.view.setCurrentIndex(tab.model.index(line, titles(tab).index(title)))


def test_a_table_opens_with_select_and_a_drawing_with_add(user, tab):
    assert user.area.tool == "Select"
    user.load(built("moons"))
    assert user.area.tool == "Add" and not tab.row_filter.isVisible()
    assert titles(tab) == ["Point", "x₁", "x₂", "Class", "α", "f(x)", "Slack"]


def test_the_tab_shows_the_files_columns_as_they_are(tab):
    assert titles(tab)[:6] == ["Row", "name", "species", "Predicted", "f(x)", "α"]
    assert titles(tab)[6:] == ["height", "soil", "sown", "width"]
    assert shown(tab, "Row")[:3] == ["1", "2 (skipped)", "3"]
    assert (shown(tab, "soil")[0], shown(tab, "sown")[0]) == ("sand", "2021-03-01")


def test_a_mended_label_leaves_the_errors(user, tab):
    user.press(tab.row_filter.filters.buttons["errors"])
    assert shown(tab, "name") == ["Hazel"] and shown(tab, "Predicted") == ["tree"]
    go_to(tab, 0, "species")
    user.type("tree\n")
    user.wait(lambda: shown(tab, "name") == [])
    assert user.scene.category(user.scene.points.labels[5]).name == "tree"


def test_a_skipped_row_can_be_mended_or_deleted(user, tab):
    user.press(tab.row_filter.filters.buttons["skipped"])
    assert shown(tab, "name") == ["Birch", "Elm"]
    go_to(tab, 1, "name")
    user.key(Qt.Key.Key_Delete)
    go_to(tab, 0, "height")
    user.type("18\n")
    assert user.scene.points.numbers.tolist() == [1, 2, 3, 4, 6, 7, 8, 9, 10]
    assert not user.scene.skipped


@pytest.mark.parametrize(("text", "found"), [("red", ["Fir, red"]), ("9", ["Ivy"]), ("oak", [])])
def test_a_row_is_found_by_its_name_or_number(user, tab, text, found):
    tab.row_filter.search.setFocus()
    user.type(text)
    assert shown(tab, "name") == found


def test_a_pasted_row_is_the_copied_one_and_fits_no_other_data(user, tab):
    go_to(tab, 2, "name")
    user.key(Qt.Key.Key_C, CTRL)
    assert QGuiApplication.clipboard().text().startswith("Cedar\t20\ttree\tclay\t2021-03-02\t6\t")
    user.canvas.setFocus()
    user.key(Qt.Key.Key_V, CTRL)
    features = user.scene.points.features
    assert len(features) == 9 and np.array_equal(features[-1], features[1])
    user.load(built("five-points"))
    user.key(Qt.Key.Key_V, CTRL)
    assert len(user.scene.points) == 5
    QGuiApplication.clipboard().clear()  # Offscreen Qt crashes at exit if it still holds our data.
