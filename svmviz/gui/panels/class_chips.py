"""A chip for each class: choose it, rename it or remove it."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QInputDialog, QLayout, QPushButton, QWidget

from svmviz.gui.common.widgets import STRETCH, button, empty, literal, row
from svmviz.gui.plot.layers.markers import class_icon
from svmviz.gui.plot.tools import TOOLS
from svmviz.gui.plot_area import PlotArea
from svmviz.numerals import class_label
from svmviz.scene import edits
from svmviz.scene.styles import MAX_CLASSES

_MOST_NAMED = 3  # With more classes, the names would crowd out the other controls.
_DIGIT_KEYS = 9  # The keys 1 to 9 choose the first classes.


class ClassChips(QWidget):
    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self.area, self.document = area, area.document
        self.chips: dict[int, QPushButton] = {}
        self._classes: object = None
        self._named = False
        self._making_chips = False
        self._with_names = self._without_names = QSize()  # the room that the chips need
        self._row = row(gap=2)
        self.add = button("Add a class", "Add a class", self.add_class, "flat", "plus")
        self._layout = row(self._row, self.add, STRETCH, gap=3)
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._layout)
        self.document.changed.connect(self.refresh)
        self.document.selected.connect(self.refresh)
        self.refresh()

    def choose(self, key: int) -> None:
        self.document.choose_brush(key)
        if TOOLS[self.area.tool].selects:
            self.relabel(key)

    def choose_nth(self, place: int) -> None:
        classes = self.document.scene.classes
        if place < len(classes):
            self.choose(classes[place].key)

    def relabel(self, key: int) -> None:
        ids = self.document.selection
        if len(ids):
            self.document.edit("Relabel", lambda scene: edits.relabel_points(scene, ids, key))

    def add_class(self) -> None:
        if self.document.edit("Add class", edits.add_class):
            self.document.choose_brush(self.document.scene.classes[-1].key)

    def rename(self, key: int) -> None:
        name, accepted = QInputDialog.getText(
            self, "Rename class", "Name:", text=self.document.scene.category(key).name
        )
        if accepted:
            self.document.edit("Rename class", lambda scene: edits.rename_class(scene, key, name))

    def remove(self, key: int) -> None:
        self.document.edit("Remove class", lambda scene: edits.remove_class(scene, key))

    def make_positive(self, key: int) -> None:
        self.document.edit("Change positive class", lambda scene: edits.make_positive(scene, key))

    def _chip(self, key: int, name: str, place: int, named: bool) -> QPushButton:
        shortcut = f" ({place + 1})" if place < _DIGIT_KEYS else ""
        chip = button(
            f"Class {name}",
            f"Class {name}{shortcut}. Right-click to rename or remove it",
            partial(self.choose, key),
            "" if named else "chip",
        )
        chip.setText(
            literal(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 74))
            if named
            else ""
        )
        chip.setIcon(class_icon(key))
        chip.setCheckable(True)
        chip.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        chip.installEventFilter(self)
        acts = {"Rename…": self.rename, "Remove, with its points": self.remove}
        if len(self.document.scene.classes) == 2 and place == 0:
            acts["Make this the positive class"] = self.make_positive
        for text, act in acts.items():
            action = QAction(text, chip)
            action.triggered.connect(lambda _=False, act=act: act(key))
            chip.addAction(action)
        return chip

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonDblClick:
            self.rename(self.document.brush)
            return True
        return False

    def sizeHint(self) -> QSize:
        return self._with_names

    def minimumSizeHint(self) -> QSize:
        return self._without_names

    def resizeEvent(self, event: QResizeEvent) -> None:
        if not self._making_chips:  # Showing a chip can resize this widget, before the next is in.
            self._fit_names()

    def showEvent(self, event: QShowEvent) -> None:
        self._measure()  # The style sheet, which decides the chips' size, may be new.

    def _measure(self) -> None:
        self._with_names = self._without_names = self._make_chips(named=False)
        if len(self.chips) <= _MOST_NAMED:
            self._with_names = self._make_chips(named=True)
        self.updateGeometry()
        self._fit_names()

    def _fit_names(self) -> None:
        """Show the names only if there is room, so that they never widen the window."""
        few = len(self.chips) <= _MOST_NAMED
        named = few and self.width() >= self._with_names.width()
        if named != self._named:
            self._make_chips(named)
            self._fit_names()  # The width may have changed meanwhile.

    def _make_chips(self, named: bool) -> QSize:
        """Replace the chips, and return the room that they need."""
        self._named = named
        classes = self.document.scene.classes
        empty(self._row)
        self.chips = {
            c.key: self._chip(c.key, class_label(c.name), k, named) for k, c in enumerate(classes)
        }
        self._making_chips = True
        for key, chip in self.chips.items():
            self._row.addWidget(chip)
            chip.setChecked(key == self.document.brush)
            chip.show()  # A layout measures only what is shown.
        self._making_chips = False
        for first, second in pairwise([self.add, *self.chips.values(), self.add]):
            QWidget.setTabOrder(first, second)  # They go after +, which then moves past them.
        self.add.setVisible(len(classes) < MAX_CLASSES)
        return self._layout.sizeHint()

    def refresh(self) -> None:
        scene = self.document.scene
        if self._classes != scene.classes:
            self._classes = scene.classes
            self._measure()
        for key, chip in self.chips.items():
            chip.setChecked(key == self.document.brush)
        self.setEnabled(not scene.settings.regresses)
