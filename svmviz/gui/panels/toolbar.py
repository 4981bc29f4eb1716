"""The row of tools along the top."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from svmviz.gui.common.widgets import STRETCH, Segments, button, described, enable, literal, row
from svmviz.gui.panels.class_chips import ClassChips
from svmviz.gui.plot.tools import TOOLS
from svmviz.gui.plot_area import MODES, PROJECTION_MODES, PlotArea


class Toolbar(QWidget):
    def __init__(
        self,
        area: PlotArea,
        open_gallery: Callable[[], None],
        lessons: QMenu,
        present: Callable[[], None],
    ) -> None:
        super().__init__()
        self.area, document = area, area.document
        self.dataset = button("Dataset", "Choose a dataset", open_gallery, "menu")
        self.dataset.setFixedWidth(138)
        self.tools = Segments(
            {name: (name, f"{tool.tip} ({tool.key})") for name, tool in TOOLS.items()}
        )
        self.tools.chosen.connect(area.set_tool)
        self.chips = ClassChips(area)
        self.undo = button("Undo", "Undo", document.undo, "flat", "undo")
        self.redo = button("Redo", "Redo", document.redo, "flat", "redo")
        self.fit = button(
            "Fit to data",
            "Fit the view to the points (F)",
            lambda: document.show_region(None),
            "flat",
            "fit",
        )
        modes = PROJECTION_MODES | MODES
        self.modes = Segments({name: (name, tip) for name, tip in modes.items()})
        self.modes.chosen.connect(area.set_mode)
        self.lessons = button("Lessons", "Short guided scenes", role="menu")
        self.lessons.setMenu(lessons)
        self.present = button(
            "Present", "Full screen, with large type and only the essentials (F5)", present
        )
        self.setLayout(
            row(
                self.dataset,
                self.tools,
                self.chips,
                row(self.undo, self.redo, self.fit, gap=0),
                STRETCH,
                self.modes,
                self.lessons,
                self.present,
                gap=8,
                margins=(10, 5, 10, 7),
            )
        )
        document.settled.connect(self.refresh)
        area.rearranged.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        document = self.area.document
        self.dataset.setText(
            literal(
                self.fontMetrics().elidedText(
                    document.scene.title, Qt.TextElideMode.ElideMiddle, 100
                )
            )
        )
        self.tools.display(self.area.tool)
        offered = self.area.modes
        for mode, control in self.modes.buttons.items():
            control.setVisible(mode in offered)
        self.modes.display(self.area.mode)
        for control, verb, steps in (
            (self.undo, "Undo", document.work.history.past),
            (self.redo, "Redo", document.work.history.future),
        ):
            described(control, verb, f"{verb}: {steps[-1].name}" if steps else verb)
            enable(control, bool(steps))
