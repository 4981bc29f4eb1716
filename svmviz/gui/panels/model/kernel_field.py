"""Where K(x, z) is typed. It shows only while the typed kernel is chosen."""

from PySide6.QtWidgets import QWidget

from svmviz.gui.common.formula_field import FormulaField
from svmviz.gui.common.widgets import column, label, row
from svmviz.gui.document import Document
from svmviz.scene.settings import switches
from svmviz.svm.kernels.typed.kernel import Typed
from svmviz.svm.kernels.typed.tree import FUNCTIONS
from svmviz.svm.settings import Settings

_NAMES = "Use x1, x2, z1, z2 and gamma.\ndot is x · z, and dist is ‖x − z‖."
_TIP = f"{_NAMES} The signs are + − * / ^, and the functions are {', '.join(FUNCTIONS)}."


class KernelField(QWidget):
    def __init__(self, document: Document, with_hint: bool) -> None:
        super().__init__()
        self._document = document
        self.field = FormulaField("Kernel formula", _TIP, self._accept)
        hint = [label(_NAMES, "hint", wrap=True)] if with_hint else []
        line = row(label("K(x, z) =", "symbol"), self.field)
        self.setLayout(column(line, self.field.complaint, *hint, gap=2))

    def _accept(self, text: str) -> None:
        switches.to_formula(self._document.shown, text)  # A mistake must not begin an edit.
        self._document.edit("Change formula", lambda scene: switches.to_formula(scene, text))

    def display(self, settings: Settings) -> None:
        is_typed = settings.is_svm and settings.kernel == Typed.name
        self.setVisible(is_typed)
        self.field.display(settings.formula if is_typed else "")

    def invite(self) -> None:
        """After the user has chosen a kernel from the list."""
        if self.isVisible():
            self.field.setFocus()
            self.field.selectAll()
