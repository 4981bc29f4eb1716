"""The menu that says what Compare compares."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.plot_area import PlotArea
from svmviz.scene.settings import panes
from svmviz.svm.settings import Settings


class PaneMenu(QMenu):
    def __init__(self, area: PlotArea, parent: QWidget) -> None:
        super().__init__("Panes", parent)
        self._area, self._document = area, area.document
        self.job = LatestJob(JobRunner(self))
        for name in panes.PRESETS:
            self.addAction(name, partial(self._use_preset, name))
        self.addSeparator()
        self._adding = self.addAction("Add a pane", self._add)
        self.addAction("Remove this pane", self._remove)
        self.aboutToShow.connect(self._enable)

    def _enable(self) -> None:
        self._adding.setEnabled(len(self._area.panes) < panes.MAX_PANES)

    def _use_preset(self, name: str) -> None:
        """A preset may try models to find values that differ, so it runs on another thread."""
        scene = self._document.scene

        def choose() -> tuple[Settings, ...]:
            from svmviz.analysis.sweep_range import contrasting_values

            return panes.PRESETS[name](scene.settings, partial(contrasting_values, scene))

        def show(settings: tuple[Settings, ...]) -> None:
            now = self._document.scene
            if now.numbering is scene.numbering and now.settings == scene.settings:
                self._show(settings)

        self.job.start(choose, show, self._document.messages.warn)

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
