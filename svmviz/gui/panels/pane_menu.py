"""The menu that says what Compare compares."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from svmviz.gui.plot_area import PlotArea
from svmviz.scene.settings import panes
from svmviz.svm.settings import Settings


class PaneMenu(QMenu):
    def __init__(self, area: PlotArea, parent: QWidget) -> None:
        super().__init__(parent)
        self._area, self._document = area, area.document
        for name in panes.PRESETS:
            self.addAction(name, partial(self._use_preset, name))
        self.addSeparator()
        self._adding = self.addAction("Add a pane", self._add)
        self.addAction("Remove this pane", self._remove)
        self.aboutToShow.connect(self._enable)

    def _enable(self) -> None:
        self._adding.setEnabled(len(self._area.panes) < panes.MAX_PANES)

    def _use_preset(self, name: str) -> None:
        self._show(panes.PRESETS[name](self._document.scene.settings))

    def _present_settings(self) -> tuple[Settings, ...]:
        return panes.all_settings(panes.compared(self._document.scene))

    def _add(self) -> None:
        self._show((*self._present_settings(), self._document.shown.settings))

    def _remove(self) -> None:
        settings = list(self._present_settings())
        del settings[self._document.view.pane]
        self._show(tuple(settings))

    def _show(self, settings: tuple[Settings, ...]) -> None:
        self._area.activate(0)
        if len(settings) == 1:
            self._document.change_view(view="plane")
        self._document.edit("Change the panes", lambda scene: panes.with_panes(scene, settings))
        self._document.change_view(pane_order=())
