"""The line above the Data tab's rows, which filters them and finds one."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from svmviz.gui.common.widgets import Segments, described, row
from svmviz.gui.tabs.data.points_model import PointsModel

_FILTERS = {
    "all": ("All", "Show every row"),
    "support": ("Support vectors", "Show the rows whose α is not 0"),
    "errors": ("Errors", "Show the rows that the model gets wrong"),
    "skipped": ("Skipped", "Show the rows that lack a value. Type it in to use the row"),
}
MODEL_FILTERS = ("support", "errors")  # Their rows depend on the model.


class RowFilter(QWidget):
    """A scene of two features without gaps has no need of it, and does not show it."""

    changed = Signal()

    def __init__(self, model: PointsModel) -> None:
        super().__init__()
        self._model = model
        self.hides_answer = False
        self.filters = Segments(_FILTERS)
        self.filters.chosen.connect(self._filter)
        self.search = QLineEdit(placeholderText="Find a row", clearButtonEnabled=True)
        described(self.search, "Find a row", "Type a row's number, or a part of its name")
        self.search.textEdited.connect(self._find)
        self.setLayout(row(self.search, self.filters, gap=8, margins=(12, 2, 4, 6), grow=0))

    def _filter(self, name: str) -> None:
        self._model.filter = name
        self.changed.emit()

    def _find(self, text: str) -> None:
        self._model.search = text.strip()
        self.changed.emit()

    def refresh(self) -> None:
        model = self._model
        scene, settings = model.scene, model.scene.settings
        skipped = len(scene.set_aside)
        errors = "Outliers" if settings.finds_outliers else "Errors"
        if model.results is not None:
            errors += f" ({np.count_nonzero(model.results.wrong):,})"
        buttons = self.filters.buttons
        buttons["errors"].setText(errors)
        buttons["skipped"].setText(f"Skipped ({skipped:,})")
        # The filter that is on always stays in sight, as it explains why rows are missing.
        useful = {"support": settings.is_svm, "errors": not settings.regresses, "skipped": skipped}
        if self.hides_answer:
            useful |= dict.fromkeys(MODEL_FILTERS, False)
        for name, is_useful in useful.items():
            buttons[name].setVisible(bool(is_useful) or name == model.filter)
        self.filters.display(model.filter)
        if self.search.text().strip() != model.search:
            self.search.setText(model.search)
        is_filtering = model.filter != "all" or bool(model.search)
        self.setVisible(scene.is_wide or skipped > 0 or is_filtering)
