"""The Scores tab."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.explain.prose import Block, Grid, Paragraph
from svmviz.analysis.requests import Result
from svmviz.gui.common.chart import Chart, Series
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import STRETCH, button, column, row
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.heat_map import HeatMap
from svmviz.gui.tabs.tab import Tab
from svmviz.gui.tabs.threshold import ThresholdControl
from svmviz.gui.typesetting.math_view import MathView
from svmviz.scene.datasets.catalog import MAX_SEED
from svmviz.scene.scene import Split
from svmviz.scene.settings.configure import with_split
from svmviz.scene.styles import STYLES

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit
    from svmviz.analysis.scoring.quality import Quality

_LINE = 24  # pixels for a row of the table
_OTHER_LINES = 2  # its heading and its margins
_ADVICE_LINES = 2
_COLOURS = {"Train": STYLES[2].colour, "Test": STYLES[4].colour}


def _assessor() -> Callable[["Fit"], "Quality"]:
    from svmviz.analysis.scoring.quality import quality

    return quality


class ScoresTab(Tab):
    pace = 150

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.table = MathView("Scores", 13)
        self.split = button("Hold out 30%", "Draw a new test set", self._resplit, "small")
        self.confusion = HeatMap(
            area.theme,
            "Confusion matrix",
            "Each row is a true class, and each column a predicted one",
        )
        self.threshold = ThresholdControl(area)
        self.chart = Chart("ROC curve")
        pictures = row(self.confusion, self.chart, gap=14)
        pictures.setStretch(0, 1)
        pictures.setStretch(1, 1)
        body = column(
            self.table,
            row(self.split, STRETCH),
            self.threshold,
            pictures,
            gap=10,
            margins=(12, 8, 12, 8),
        )
        body.setStretchFactor(pictures, 100)
        body.addStretch(1)
        self.setLayout(body)
        self.chart.hide()
        self.split.hide()
        self.table.display([Paragraph("Working out the scores…")], area.theme.tab_look)
        self._runner = JobRunner(self)

    def enter(self) -> None:
        """scikit-learn takes a second to import, for which the training thread must not wait."""
        self._runner.run(_assessor, self._ask, self.document.messages.refuse)

    def _ask(self, assess: Callable[["Fit"], "Quality"]) -> None:
        if self.isVisible():
            self.area.want("quality", assess)

    def shut_down(self) -> None:
        self._runner.close()
        self.table.shut_down()

    def leave(self) -> None:
        self.area.want("quality", None)

    def _resplit(self) -> None:
        old = self.document.scene.split
        new = Split(old.share, (old.seed + 1) % MAX_SEED) if old.share else Split(0.3, old.seed)
        self.document.edit("Change the test set", lambda scene: with_split(scene, new))

    def display(self, result: Result) -> None:
        quality: Quality | None = result.extras.get("quality")
        if quality is None:
            return
        look, parts, scene = self.area.theme.tab_look, quality.parts, result.fit.scene
        self.split.setText("Another test set" if scene.split.share else "Hold out 30%")
        self.split.show()
        blocks: list[Block] = [Paragraph("There is no model to score.")]
        lines = _OTHER_LINES
        if parts:
            rows = [
                (name, *(part.scores.get(name, "–") for part in parts.values()))
                for name in parts["Train"].scores
            ]
            blocks = [Grid(("", *parts), rows)]
            lines += len(rows)
            if "Test" not in parts:
                lines += _ADVICE_LINES
                blocks.append(
                    Paragraph(
                        "Scores on the training points flatter a model. "
                        "Hold some points out to see how it does on new ones."
                    )
                )
        self.table.setFixedHeight(round(lines * _LINE * look.scale))
        self.table.display(blocks, look)

        name, last = next(reversed(parts.items()), ("", None))
        self.confusion.setVisible(last is not None and last.confusion is not None)
        if last and last.confusion is not None:
            shares = last.confusion / np.maximum(last.confusion.sum(axis=1, keepdims=True), 1)
            self.confusion.display(
                f"{name}: true ↓, predicted →",
                quality.names,
                quality.names,
                shares,
                last.confusion.astype(str).tolist(),
            )
        series = [
            Series(
                *part.curve,
                _COLOURS[name],
                name,
                dashed=name == "Train",
                dots=scene.settings.regresses,
            )
            for name, part in parts.items()
            if part.curve
        ]
        self.chart.setVisible(bool(series))
        if series:
            ends = [min(np.min(s.x) for s in series), max(np.max(s.x) for s in series)]
            self.chart.title.setText(
                "Prediction against y"
                if scene.settings.regresses
                else "ROC: true against false positives"
            )
            self.chart.draw([*series, Series(ends, ends, look.line, dashed=True)], look)


make = ScoresTab
