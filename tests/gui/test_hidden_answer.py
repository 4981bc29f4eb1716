"""While the answer is hidden, the window looks the same whatever the answer is."""

from dataclasses import replace

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton

from svmviz.errors import InputError
from svmviz.gui.export import animations, figure_files, figures
from svmviz.gui.hidden_answer import SHOW
from svmviz.scene.queries import add_query
from svmviz.scene.scene import Saved
from svmviz.scene.view_state import HIDE_ANSWER, OVERLAYS, TABS, VIEWS, ViewState
from svmviz.svm.train import problems, train
from tests.support import built

HIDDEN = frozenset({HIDE_ANSWER})
EVERY_OVERLAY = frozenset(OVERLAYS) - {"no-legend", "no-stars"}
COSTS = (0.01, 100.0)  # They give very different answers.


def show_buttons(widget):
    found = widget.findChildren(QPushButton)
    return [each for each in found if each.text() == SHOW and each.isVisible()]


def seen(user):
    """The hover card's text, the parts of the window, and the exported figure."""
    window, area = user.window, user.area
    area.view3d.canvas.lift_to(1.0)
    area.view3d._rising.stop()
    area.view3d.canvas._moving.stop()
    tab = window.tab_pane.tabs.get(window.tab_pane.name)
    if tab:
        user.wait(lambda: tab._displayed is tab.result)
    parts = [*area.panes, area.view3d, area.footer, window.status]
    parts.append(window.tab_pane if tab else window.result)
    user.canvas.pointer = user.canvas.port.pixels(user.canvas.picture.placed.xy[0])
    user.canvas.inspect()
    user.qtbot.wait(1)  # for the layouts
    found = [
        user.canvas.card.text(),
        *(part.grab().toImage() for part in parts if part.isVisible()),
    ]
    if user.document.view.view in ("plane", "lift") and not tab and not user.scene.is_slice:
        content = window.exporter._sized(400)
        found.append(figures.image(content, figure_files.page_for(content)))
    return found


@pytest.mark.parametrize("name", ["five-points", "wine"])
def test_no_tab_view_or_overlay_depends_on_a_hidden_answer(user, monkeypatch, name):
    scene = built(name, kernel="linear", C=1.0)
    scene = add_query(scene, scene.points.features.mean(axis=0))

    def seen_if_trained_with(c, view):
        """The scene keeps its own C, on which the score of Your line rightly depends."""

        def with_other_c(function):
            return lambda settings, *data, **more: function(replace(settings, C=c), *data, **more)

        monkeypatch.setattr("svmviz.analysis.fit.train", with_other_c(train))
        monkeypatch.setattr("svmviz.analysis.explain.stepping.problems", with_other_c(problems))
        user.document.load(Saved(replace(scene, numbering=object()), view))
        model = user.fit.model
        assert model is None or c == model.settings.C  # Steps refuses three classes.
        user.window.setFocus()
        return seen(user)

    views = [ViewState(view, overlays=EVERY_OVERLAY) for view in VIEWS]
    views += [ViewState(tab=tab, overlays=EVERY_OVERLAY) for tab in TABS]
    for view in views:
        first, second = (seen_if_trained_with(c, view) for c in COSTS)
        assert first == second, (view.view, view.tab)
        assert "widest" not in user.area.footer.accessibleDescription()
        assert show_buttons(user.window.tab_pane) and show_buttons(user.window.status)
    first, second = (seen_if_trained_with(c, ViewState()) for c in COSTS)
    assert first != second


def test_one_click_on_a_covered_tab_shows_it(user):
    tab = user.tab("worked")
    user.key("h")
    assert not tab.isVisible()
    user.press(*show_buttons(user.window.tab_pane))
    assert tab.isVisible() and not show_buttons(user.window)


def test_hiding_takes_back_what_the_data_tab_had_shown(user):
    user.load(built("wine"))
    tab = user.tab("points")
    user.wait(lambda: tab.model.results and tab.features.model.shares)
    user.press(tab.row_filter.filters.buttons["support"])
    user.document.toggle_overlay(HIDE_ANSWER)
    assert tab.model.results is None and not tab.features.model.shares
    assert tab.model.ids.tolist() == user.scene.points.ids.tolist()
    assert not tab.row_filter.filters.buttons["support"].isVisible()
    user.document.toggle_overlay(HIDE_ANSWER)
    user.wait(lambda: tab.model.results and tab.features.model.shares)


def test_copied_rows_leave_out_a_hidden_answer(user):
    user.tab("points").view.setFocus()
    user.document.select(user.scene.points.ids[:1])
    user.document.toggle_overlay(HIDE_ANSWER)
    user.window.clipboard.copy()
    assert len(QGuiApplication.clipboard().text().split("\t")) == 3


def test_whether_the_classes_can_be_separated_is_part_of_the_answer(user):
    scene = built("moons", kernel="linear", C=float("inf"))
    user.document.load(Saved(scene, ViewState(overlays=HIDDEN)))
    assert user.fit.model.verdict.status == "not-separable"
    assert user.area.footer.problem is None
    assert user.window.status.status.text() == "Hidden"


def test_exports_of_a_hidden_answer_are_refused_with_a_way_to_show_it(user):
    user.document.toggle_overlay(HIDE_ANSWER)
    with pytest.raises(InputError, match="hidden"):
        next(animations.convergence(user.window.exporter.content(), print))
    user.window.exporter.predictions()
    user.press(*show_buttons(user.window.message_bar))
    assert not user.document.view.hides_answer


def test_another_dataset_shows_its_answer_and_undo_returns_to_the_hidden_one(user):
    user.document.change_view(overlays=HIDDEN | {"band"})
    user.load(built("moons"))
    assert user.document.view.overlays == {"band"}
    user.document.undo()
    assert user.document.view.hides_answer


def test_an_empty_plot_and_the_same_dataset_keep_the_answer_hidden(user):
    user.document.change_view(overlays=HIDDEN)
    user.load(built("two-lines"))
    assert user.document.view.hides_answer
    user.window.files.new()
    assert user.document.view.hides_answer
