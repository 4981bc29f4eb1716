"""The table of scores: a row for each measure, and a column for each set of points."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from svmviz.gui.common.widgets import described, empty, label, rule

_FIRST_ROW = 2  # below the headings and their rule


class ScoreTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Scores")
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(3)
        self._shape: object = None
        self.cells: dict[tuple[str, str], QLabel] = {}  # by row and column

    def display(
        self, columns: Mapping[str, Mapping[str, str]], meanings: Mapping[str, str], leading: str
    ) -> None:
        """The first column names the rows, and the one called `leading` stands out."""
        rows = list(next(iter(columns.values()), {}))
        shape = rows, list(columns), leading
        if shape != self._shape:
            self._shape = shape
            self._lay_out(rows, list(columns), meanings, leading)
        for (row, column), cell in self.cells.items():
            cell.setText(columns[column].get(row, "–"))

    def _lay_out(
        self, rows: list[str], columns: list[str], meanings: Mapping[str, str], leading: str
    ) -> None:
        """Headings and names may wrap, as otherwise Present's type would not fit the pane."""
        grid, right = self._grid, Qt.AlignmentFlag.AlignRight
        empty(grid)
        self.cells = {}
        for across, column in enumerate(columns, start=1):
            heading = label(column, "symbol" if column == leading else "muted", wrap=True)
            heading.setAlignment(right | Qt.AlignmentFlag.AlignBottom)
            grid.addWidget(heading, 0, across)
        if columns:
            grid.addWidget(rule(), 1, 0, 1, len(columns) + 1)
        for down, row in enumerate(rows, start=_FIRST_ROW):
            name = label(row, "muted", wrap=True)
            grid.addWidget(described(name, row, meanings.get(row, row)), down, 0)
            for across, column in enumerate(columns, start=1):
                cell = label(role="symbol" if column == leading else "")
                self.cells[row, column] = cell
                grid.addWidget(cell, down, across, right)
