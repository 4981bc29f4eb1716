"""The Loss page of the Scores tab."""

import numpy as np

from svmviz.analysis.requests import Result
from svmviz.analysis.scoring.losses import PointLosses, loss_curves, point_losses
from svmviz.arrays import Ints
from svmviz.gui.common.widgets import column, label, shrinkable
from svmviz.gui.plot.layers import markers
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.scoring.loss_chart import LossChart
from svmviz.gui.tabs.scoring.score_table import ScoreTable
from svmviz.gui.tabs.tab import Tab
from svmviz.numerals import show
from svmviz.scene.naming import point_title

_SUM, _HIDDEN = "Sum", "The answer is hidden, so the points are left off."
_NO_POINTS: Ints = np.empty(0, np.int64)


class LossPage(Tab):
    pace = 15

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.chart = LossChart(area.theme)
        self.table = ScoreTable()
        self.objective = shrinkable(label(role="symbol", wrap=True))
        self.note = shrinkable(label(role="hint", wrap=True))
        parts = self.chart, self.objective, self.table, self.note
        self.setLayout(column(*parts, gap=8, margins=(14, 10, 14, 8), grow=0))
        self._losses: PointLosses | None = None
        self._ids: Ints = _NO_POINTS  # of the chart's points
        self.chart.clicked.connect(lambda place: self.document.select(self._ids[[place]]))
        for signal in (self.document.selected, self.document.settled, area.rearranged):
            signal.connect(self._display_again)

    def enter(self) -> None:
        self.area.want("losses", point_losses)

    def leave(self) -> None:
        self.area.want("losses", None)

    def apply_look(self) -> None:
        super().apply_look()
        self._display_again()

    def _display_again(self) -> None:
        if self.result and self.isVisible():
            self.display(self.result)

    def display(self, result: Result) -> None:
        hidden = self.document.view.hides_answer
        if "losses" not in result.extras and not hidden:
            return
        self._losses = None if hidden else result.extras["losses"]
        if self._losses:
            self._show_points(result, self._losses)
        else:
            self._show_curves(result, _HIDDEN if hidden else "There is no model to score.")
        self.objective.setVisible(bool(self.objective.text()))

    def _show_curves(self, result: Result, reason: str) -> None:
        scene = result.fit.scene
        epsilon = scene.settings.epsilon * float(scene.spread[1])
        curves = loss_curves(scene.settings, epsilon)
        self._ids = _NO_POINTS
        self.chart.display(curves, np.empty(0), _NO_POINTS, steady=False)
        self.chart.highlight(_NO_POINTS)
        self.objective.clear()
        self.table.display({"Formula": {each.name: each.formula for each in curves.losses}}, {}, "")
        self.note.setText(reason)

    def _show_points(self, result: Result, found: PointLosses) -> None:
        fit, scene, losses = result.fit, result.fit.scene, found.curves.losses
        keys = 0 if scene.settings.regresses else scene.points.labels[found.rows]
        roles = fit.roles[found.rows] * ("no-stars" not in self.document.view.overlays)
        marks = markers.code(keys, roles)
        self.chart.display(found.curves, found.across, marks, steady=self.document.in_gesture)
        self._ids = scene.points.ids[found.rows]
        same_points = scene.numbering is self.document.scene.numbering
        selection = self.document.selection if same_points else _NO_POINTS
        selected = np.flatnonzero(np.isin(self._ids, selection))
        self.chart.highlight(selected)

        columns = {"Formula": {loss.name: loss.formula for loss in losses}}
        note = f"Summed over {found.measured_on}."
        if len(selected):
            across = found.across[selected]
            # The solver's error must not show as a tiny loss for a point on the margin.
            sums = {loss.name: float(loss.of(across).sum()) for loss in losses}
            noise = len(selected) * max(each.precision for each in fit.shown)
            columns["Selected"] = {
                name: show(total if total > noise else 0.0) for name, total in sums.items()
            }
        if len(selected) == 1:
            title = point_title(scene, found.rows[selected[0]])
            note += f" Point {title} has {found.curves.across} = {show(across[0])}."
        columns[_SUM] = {
            loss.name: show(total) for loss, total in zip(losses, found.totals, strict=True)
        }
        self.table.display(columns, {}, _SUM)
        self.objective.setText(found.objective)
        self.note.setText(note)


make = LossPage
