"""The built-in datasets, as thumbnails under the toolbar's first button."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton, QWidget

from svmviz.gui.common.jobs import JobRunner, start_thread
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import STRETCH, button, column, described, row
from svmviz.gui.export import figures
from svmviz.scene.datasets import catalog

_THUMBNAIL = QSize(124, 88)
_COLUMNS = 6


class Gallery(QFrame):
    def __init__(
        self,
        parent: QWidget,
        runner: JobRunner,
        choose: Callable[[str], None],
        others: Mapping[str, Callable[[], object]],
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("gallery")
        self._runner = runner
        self._drawn_for: Look | None = None
        self.tiles: dict[str, QToolButton] = {}
        grid = QGridLayout()
        grid.setSpacing(2)
        blank = QPixmap(_THUMBNAIL)
        blank.fill(Qt.GlobalColor.transparent)
        for k, (name, dataset) in enumerate(catalog.DATASETS.items()):
            tile = self.tiles[name] = described(
                QToolButton(), dataset.title, f"Open {dataset.title}. On the command line: {name}"
            )
            tile.setText(dataset.title)
            tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tile.setIconSize(_THUMBNAIL)
            tile.setIcon(QIcon(blank))
            tile.clicked.connect(lambda _=False, name=name: self._pick(partial(choose, name)))
            grid.addWidget(tile, k // _COLUMNS, k % _COLUMNS)
        actions = (
            button(text, text.rstrip("…"), partial(self._pick, act)) for text, act in others.items()
        )
        self.setLayout(
            column(grid, row(*actions, STRETCH, margins=(4, 0, 4, 2)), margins=(8, 8, 8, 8))
        )

    def _pick(self, act: Callable[[], object]) -> None:
        self.hide()
        act()

    def drop_from(self, anchor: QWidget, look: Look) -> None:
        self.move(anchor.mapToGlobal(QPoint(0, anchor.height() + 4)))
        self.show()
        if self._drawn_for != look:
            self._drawn_for = look
            start_thread(partial(self._draw, look, self.devicePixelRatioF()))

    def _draw(self, look: Look, ratio: float) -> None:
        for name in catalog.DATASETS:
            if not self._runner.closed:
                self._runner.post(
                    partial(
                        self._hang,
                        name,
                        figures.thumbnail(catalog.build(name), look, _THUMBNAIL, ratio),
                    )
                )

    def _hang(self, name: str, image: QImage) -> None:
        self.tiles[name].setIcon(QIcon(QPixmap.fromImage(image)))
