"""Choosing the feature map, or typing one."""

from PySide6.QtWidgets import QWidget

from svmviz.analysis.picture import view3d
from svmviz.gui.common.formula_field import FormulaField
from svmviz.gui.common.widgets import Choice, column, label, row
from svmviz.gui.document import Document
from svmviz.scene.settings import panes, switches
from svmviz.scene.view_state import ViewState
from svmviz.svm.kernels.typed.feature_map import DEFAULT_MAP, TypedMap
from svmviz.svm.kernels.typed.parser import parse_map

_TIP = "Three terms in x1 and x2, with commas between them, such as x1, x2, sin(x1*x2)"


class MapControls(QWidget):
    """The widget is the field's line. Its owner places `choice` among the other buttons."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._last_typed = DEFAULT_MAP
        entries = {**view3d.MAPS, TypedMap.name: "Type a map…"}
        self.choice = Choice("Feature map", "The map that lifts the points", entries, "small")
        self.choice.chosen.connect(self._choose)
        self.field = FormulaField("Typed feature map", _TIP, self._accept)
        line = row(label("φ(x) =", "symbol"), self.field)
        self.setLayout(column(line, self.field.complaint, gap=2, margins=(10, 0, 8, 0)))

    def _choose(self, name: str) -> None:
        is_typed = name == TypedMap.name
        self._document.change_view(feature_map=self._last_typed if is_typed else name)
        if is_typed:
            self.field.setFocus()
            self.field.selectAll()

    def _accept(self, text: str) -> None:
        parse_map(text)
        switches.check_kernel(panes.lifted(self._document.scene, text))
        self._document.change_view(feature_map=text)

    def display(self, view: ViewState) -> None:
        lifts, is_typed = view.view == "lift", view.feature_map not in view3d.MAPS
        if is_typed:
            self._last_typed = view.feature_map
        self.choice.display(TypedMap.name if is_typed else view.feature_map)
        self.choice.setVisible(lifts)
        self.setVisible(lifts and is_typed)
        self.field.display(self._last_typed)
