"""The model's main controls in one line, for when the Model tab is not on show."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget

from svmviz.gui.common.widgets import STRETCH, column, holder, row
from svmviz.gui.panels.model.choices import kernel_choice, type_choice
from svmviz.gui.panels.model.kernel_field import KernelField
from svmviz.gui.panels.model.parameter import ParameterControl
from svmviz.gui.plot_area import PlotArea
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.parameters import PARAMETERS

_GAP = 6


class ModelLine(QWidget):
    """The sliders take a second line when there are too many for one."""

    def __init__(self, area: PlotArea, before: Sequence[QWidget], after: Sequence[QWidget]) -> None:
        super().__init__()
        document = self._document = area.document
        self._shown: object = None
        self.type = type_choice(document, compact=True)
        self.kernel = kernel_choice(document, compact=True)
        self.typed = KernelField(document, with_hint=False)
        self.kernel.chosen.connect(self.typed.invite)
        self.parameters = {
            name: ParameterControl(document, name, inline=True) for name in PARAMETERS
        }
        self._sliders = holder(row(*self.parameters.values(), gap=2 * _GAP))
        self._buttons = (*before, self.type, self.kernel, *after)
        self._first = row(*before, self.type, self.kernel, STRETCH, *after, gap=_GAP)
        self._sliders_place = len(before) + 2
        self._lines = column(self._first, self.typed, self._sliders, gap=3, margins=(8, 4, 8, 5))
        self._lines.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._sliders_line: QBoxLayout = self._lines
        self.setLayout(self._lines)
        self.setMinimumWidth(1)  # It wraps, and so must not hold the plot's column open.
        document.changed.connect(self.refresh)
        document.settled.connect(self._wrap)
        area.rearranged.connect(self.refresh)
        area.rearranged.connect(self._wrap)

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self._shown = None
        self.refresh()

    def refresh(self) -> None:
        if self.isHidden():
            return
        scene = self._document.shown
        settings = scene.settings
        state = settings, scene.numbering, scene.plane, scene.scaling
        if state == self._shown:
            return
        self._shown = state
        self.type.display(settings.type)
        self.kernel.display(settings.kernel)
        self.kernel.setVisible(settings.is_svm and settings.kernel in KERNELS)  # not a map's
        self.typed.display(settings)
        for name, parameter in self.parameters.items():
            parameter.setVisible(name in settings.parameters)
            if name in settings.parameters:
                parameter.refresh()
        self._wrap()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap()

    def _wrap(self) -> None:
        if self.isHidden() or self._document.in_gesture:
            return
        widths = [each.sizeHint().width() for each in self._buttons if not each.isHidden()]
        widths += [
            each.minimumSizeHint().width() + _GAP
            for each in self.parameters.values()
            if not each.isHidden()
        ]
        fits = sum(widths) + _GAP * (len(widths) + 2) <= self.width()
        line = self._first if fits else self._lines
        if line is not self._sliders_line:
            self._sliders_line.removeWidget(self._sliders)
            self._sliders_line = line
            if fits:
                line.insertWidget(self._sliders_place, self._sliders, stretch=100)
            else:
                line.addWidget(self._sliders)
