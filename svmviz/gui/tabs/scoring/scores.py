"""The Scores tab."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QBoxLayout

from svmviz.analysis.requests import Result
from svmviz.analysis.scoring.metrics import F1, class_scores
from svmviz.analysis.scoring.summary import AWAITED, capitalized
from svmviz.arrays import Ints
from svmviz.gui.common.chart import Chart, Series
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import button, column, label, row
from svmviz.gui.plot.idle.validator import Validated
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.heat_map import HeatMap
from svmviz.gui.tabs.scoring.leave_one_out import LeaveOneOutLine
from svmviz.gui.tabs.scoring.score_table import ScoreTable
from svmviz.gui.tabs.scoring.threshold import (
    ThresholdControl,
    marks_on_precision_recall,
    marks_on_roc,
)
from svmviz.gui.tabs.tab import Tab
from svmviz.numerals import percent
from svmviz.scene.datasets.catalog import MAX_SEED
from svmviz.scene.scene import Split
from svmviz.scene.settings.configure import with_split
from svmviz.scene.styles import STYLES

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit
    from svmviz.analysis.scoring.quality import Part, Quality

_COLOURS = {"Training": STYLES[2].colour, "Test": STYLES[4].colour}
_VALIDATED_COLOUR = STYLES[1].colour
_MATRIX_LABELS = 34  # pixels for a matrix's two lines of text
_ROW_ABOVE_CURVES, _ROW_ALONE = 34, 56  # pixels, at most, for each of its classes
_MOST_STACKED = 4  # classes, up to which the two matrices have room above each other
_FLATTERY = "Scores on the training points flatter a model."


def _assessor() -> Callable[["Fit"], "Quality"]:
    from svmviz.analysis.scoring.quality import quality

    return quality


class ScoresTab(Tab):
    pace = 150

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.table = ScoreTable()
        self.note = label("Working out the scores…", "hint", wrap=True)
        self.split = button("Hold out 30%", "Draw a new test set", self._resplit, "small")
        self.confusion = HeatMap(
            area.theme,
            "Confusion matrix",
            "Each row is a true class, and each column a predicted one",
        )
        self.by_class = HeatMap(
            area.theme, "Scores by class", "Each class's precision, recall and F1"
        )
        self.leave_one_out = LeaveOneOutLine(area)
        self.threshold = ThresholdControl(area)
        self.chart = Chart("ROC curve")
        self.precision_recall = Chart("Precision against recall")
        self._matrices = row(self.confusion, self.by_class, gap=14)
        self._charts = row(self.chart, self.precision_recall, gap=14)
        notes = row(self.note, self.split, gap=14, grow=0)
        body = self._body = column(
            self.table,
            notes,
            self.leave_one_out,
            self.threshold,
            self._matrices,
            self._charts,
            gap=10,
            margins=(14, 10, 14, 8),
        )
        body.addStretch(1)
        self.setLayout(body)
        for each in (self.split, self.confusion, self.by_class, self.chart, self.precision_recall):
            each.hide()
        self._runner = JobRunner(self)
        self._validated: Validated | None = None  # as on show
        area.validator.answered.connect(self._follow_validation)
        area.answered.connect(self._follow_validation)

    def enter(self) -> None:
        """scikit-learn takes a second to import, for which the training thread must not wait."""
        self._runner.run(_assessor, self._ask, self.document.messages.refuse)

    def _ask(self, assess: Callable[["Fit"], "Quality"]) -> None:
        if self.isVisible():
            self.area.want("quality", assess)

    def shut_down(self) -> None:
        self._runner.close()
        self.leave_one_out.shut_down()

    def leave(self) -> None:
        self.area.want("quality", None)

    def _resplit(self) -> None:
        old = self.document.scene.split
        new = Split(old.share, (old.seed + 1) % MAX_SEED) if old.share else Split(0.3, old.seed)
        self.document.edit("Change the test set", lambda scene: with_split(scene, new))

    def _follow_validation(self) -> None:
        """Its column fills in or empties at once, whatever the tab's pace."""
        result = self.area.result
        if result is None or not self.isVisible():
            return
        if self.area.validator.validated(self.area.active) != self._validated:
            self.display(result)

    def display(self, result: Result) -> None:
        quality: Quality | None = result.extras.get("quality")
        if quality is None:
            return
        scene, validated = result.fit.scene, self.area.validator.validated(self.area.active)
        self._validated = validated
        self.split.setText("Another test set" if scene.split.share else "Hold out 30%")
        # A test set that came from a file of its own is not to be drawn again.
        self.split.setVisible(bool(scene.split.share) or not scene.points.test.any())

        name = capitalized(validated.name) if validated else "Cross-validated"
        parts: dict[str, Part | None] = dict(list(quality.parts.items())[:1])
        if quality.baseline:
            parts[name] = validated.part if validated else None
        parts |= quality.parts
        self._show_table(quality, parts, name, validated)

        known = {title: part for title, part in parts.items() if part}
        self._show_matrices(quality.names, known)
        self._show_charts(known)

    def _show_table(
        self,
        quality: "Quality",
        parts: dict[str, "Part | None"],
        leading: str,
        validated: Validated | None,
    ) -> None:
        from svmviz.analysis.scoring.quality import MEANINGS, TRAINING

        if not parts:
            self.table.display({}, MEANINGS, leading)
            self.note.setText("There is no model to score.")
            return
        lacking = {} if validated else dict.fromkeys(quality.parts[TRAINING].scores, AWAITED)
        columns = {
            title: part.scores if part else lacking
            for title, part in (parts | quality.baseline).items()
        }
        self.table.display(columns, MEANINGS, leading)
        method = f"{leading}: {validated.description}" if validated and quality.baseline else ""
        self.note.setText(f"{quality.note}\n{method or _FLATTERY}".strip())

    def _show_matrices(self, names: tuple[str, ...], parts: dict[str, "Part"]) -> None:
        """For the last set of points, which is the one that the model knows least."""
        title, part = next(reversed(parts.items()), ("", None))
        counts: Ints | None = part.confusion if part else None
        has_curves = any(each.roc for each in parts.values())
        stacked = not has_curves and len(names) <= _MOST_STACKED
        direction = QBoxLayout.Direction
        self._matrices.setDirection(direction.TopToBottom if stacked else direction.LeftToRight)
        self._body.setStretchFactor(self._matrices, 0 if counts is None else 100)
        height = _MATRIX_LABELS + len(names) * (_ROW_ABOVE_CURVES if has_curves else _ROW_ALONE)
        for matrix in (self.confusion, self.by_class):
            matrix.setVisible(counts is not None)
            matrix.setMaximumHeight(round(height * self.area.theme.tab_look.scale))
        if counts is None:
            return
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        texts = counts.astype(str).tolist()
        self.confusion.display(f"{title}: true ↓, predicted →", names, names, shares, texts)
        scores = np.column_stack(class_scores(counts))
        texts = [
            [percent(precision), percent(recall), F1.show(f1)] for precision, recall, f1 in scores
        ]
        self.by_class.display("By class", names, ("Precision", "Recall", "F1"), scores, texts)
        self._matrices.setStretchFactor(self.confusion, 3 if stacked else max(3, len(names)))
        self._matrices.setStretchFactor(self.by_class, 3)

    def _show_charts(self, parts: dict[str, "Part"]) -> None:
        look = self.area.theme.tab_look
        roc, precision_recall, predictions = [], [], []
        for title, part in parts.items():
            colour, dashed = _COLOURS.get(title, _VALIDATED_COLOUR), title == "Training"
            if part.roc and part.precision_recall:
                roc.append(Series(*part.roc, colour, title, dashed))
                precision_recall.append(Series(*part.precision_recall, colour, title, dashed))
                roc += marks_on_roc(part.confusion, colour)
                precision_recall += marks_on_precision_recall(part.confusion, colour)
            if part.predictions:
                predictions.append(Series(*part.predictions, colour, title, dots=True))

        series = roc or predictions
        self.chart.setVisible(bool(series))
        self.precision_recall.setVisible(bool(precision_recall))
        self._body.setStretchFactor(self._charts, 100 if series else 0)
        if series:
            ends = [min(np.min(s.x) for s in series), max(np.max(s.x) for s in series)]
            self.chart.title.setText(
                "ROC: true against false positives" if roc else "Prediction against the target"
            )
            self.chart.draw([*series, Series(ends, ends, look.line, dashed=True)], look)
        if precision_recall:
            self.precision_recall.draw(precision_recall, look)
            self.precision_recall.plot.setYRange(0, 1)


make = ScoresTab
