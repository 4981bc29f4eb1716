"""Copying or saving a chart in a tab, from its context menu."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QPaintDevice, QPainter, QPicture
from PySide6.QtWidgets import QWidget

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.exports.figure_options import Page, page_of_widget
from svmviz.gui.common import dialogs, page_files

_PIXELS_PER_UNIT = 3  # about 300 dpi


def _page(chart: QWidget) -> Page:
    return page_of_widget(chart.width(), chart.height(), _PIXELS_PER_UNIT)


def _paint(chart: QWidget, device: QPaintDevice, scale: float) -> None:
    """By way of a recording, as Qt would put a widget into a PDF as a coarse image."""
    recording = QPicture()
    with QPainter(recording) as painter:
        chart.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
    scale *= recording.logicalDpiX() / device.logicalDpiX()  # Playing it scales the other way.
    with QPainter(device) as painter:
        painter.fillRect(painter.viewport(), QGuiApplication.palette().base())
        painter.scale(scale, scale)
        painter.drawPicture(0, 0, recording)


def copy(chart: QWidget) -> None:
    QGuiApplication.clipboard().setImage(page_files.image(_page(chart), partial(_paint, chart)))


def save(chart: QWidget) -> None:
    path = dialogs.ask_save_path(chart, "Save the chart", "chart", page_files.KINDS)
    if path is None:
        return
    data = page_files.encode(_page(chart), partial(_paint, chart), path.suffix.lower())
    try:
        disk.write_bytes(path, data)
    except InputError as error:
        dialogs.tell(str(error))


def offer_export(chart: QWidget) -> None:
    """Give any widget a context menu that copies or saves what it shows."""
    chart.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    for part in chart.findChildren(QWidget):  # They leave the right click to the chart.
        part.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
    chart.addAction("Copy the chart").triggered.connect(lambda: copy(chart))
    chart.addAction("Save the chart…").triggered.connect(lambda: save(chart))
