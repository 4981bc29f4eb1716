"""The Kernel matrix page."""

from functools import partial

import numpy as np
from PySide6.QtGui import QPixmap

from svmviz.analysis.explain.kernel_matrix import KernelMatrix, kernel_matrix
from svmviz.analysis.explain.prose import Paragraph
from svmviz.analysis.requests import Result
from svmviz.gui.common.chart import Chart, Series
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.widgets import column, described, label, row
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab import Tab
from svmviz.gui.typesetting.layout import heat_map
from svmviz.gui.typesetting.math_view import MathView

_DOT_SIZE = 6  # pixels
_PICTURE_SIDE = 180  # pixels at a scale of 1


class MatrixTab(Tab):
    pace = 250  # Typesetting new numbers more often would compete with a drag.

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.view = MathView("Kernel matrix")
        self.chart = Chart("Eigenvalues λ, largest first")
        self.picture = described(label(), "Picture of K", "The kernel matrix K, as colours")
        self.picture.setScaledContents(True)
        self.chart.hide()  # until it has something to show
        self._runner = JobRunner(self)
        self._working_out = LatestJob(self._runner)
        chart_row = row(self.picture, self.chart, gap=12, margins=(4, 0, 12, 6), grow=1)
        self.setLayout(column(self.view, chart_row, gap=4, margins=(8, 6, 0, 0), grow=0))

    def take_focus(self) -> None:
        self.view.setFocus()

    def display(self, result: Result) -> None:
        self._working_out.start_next(
            partial(kernel_matrix, result.fit),
            self._show,
            lambda error: self._show(KernelMatrix([Paragraph("@", (str(error),))])),
        )

    def _show(self, matrix: KernelMatrix) -> None:
        look, values = self.area.theme.tab_look, matrix.eigenvalues
        self.view.display(matrix.blocks, look)
        self.picture.setVisible(matrix.picture is not None)
        if matrix.picture is not None:
            side = round(_PICTURE_SIDE * look.scale)
            self.picture.setFixedSize(side, side)
            self.picture.setPixmap(QPixmap.fromImage(heat_map(matrix.picture, look)))
        self.chart.setVisible(len(values) > 0)
        numbers = np.arange(1, len(values) + 1)
        kinds = (
            (values > 0, look.accent, "positive"),
            (values == 0, look.muted, "zero"),
            (values < 0, look.bad, "negative"),
        )
        series = [
            Series(numbers[among], values[among], colour, name, dots=True, dot_size=_DOT_SIZE)
            for among, colour, name in kinds
            if among.any()
        ]
        self.chart.draw(series, look)

    def shut_down(self) -> None:
        self._runner.close()
        self.view.shut_down()


make = MatrixTab
