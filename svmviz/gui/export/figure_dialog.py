"""The dialog in which a figure is made ready for print, beside a preview of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QLabel, QLineEdit, QWidget

from svmviz.errors import InputError
from svmviz.formats.exports.figure_options import (
    MM_PER_INCH,
    FigureOptions,
    Page,
    parse_limits,
    parse_size,
)
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.widgets import STRETCH, button, check_box, column, described, label, row
from svmviz.gui.export import figure_files, figures
from svmviz.numerals import parse

Value = TypeVar("Value")
_PREVIEW = (620, 460)  # pixels
# By name: the field's label, and what stands in it while it is empty.
_FIELDS = {
    "size": ("Size", "85x60mm, or 1600x1200"),
    "dpi": ("Dots per inch", "Automatic"),
    "font_size": ("Font size in points", "Automatic"),
    "title": ("Title", "None"),
    "x_label": ("x label", "As on the plot"),
    "y_label": ("y label", "As on the plot"),
    "x_limits": ("x limits", "As on the plot, or -2,3"),
    "y_limits": ("y limits", "As on the plot, or -2,3"),
}


class FigureDialog(QDialog):
    """It keeps what was typed from one figure to the next."""

    save_wanted = Signal(object)  # the FigureContent, with its options
    copy_wanted = Signal(object)

    def __init__(self, parent: QWidget, runner: JobRunner) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export the figure")
        self.job = LatestJob(runner)
        self._content: figures.FigureContent | None = None
        self.fields: dict[str, QLineEdit] = {}
        form = QFormLayout()
        for name, (title, hint) in _FIELDS.items():
            field = described(QLineEdit(placeholderText=hint), title, hint)
            field.setMinimumWidth(field.fontMetrics().horizontalAdvance(hint) + 40)
            field.textChanged.connect(self._refresh)
            form.addRow(title, field)
            self.fields[name] = field
        self.legend = check_box("Legend", "Say what the marks and lines are", self._refresh)
        self.caption = check_box("Caption", "State the kernel and its settings", self._refresh)
        self.grey = check_box("Greyscale", "For print without colour", self._refresh)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)
        self.measures = label(role="muted")
        self.complaint = label(role="error", wrap=True)
        self.copy = button("Copy", "Put it on the clipboard", partial(self._ask, copy=True))
        self.save = button("Save…", "Save it as PNG, SVG or PDF", self._ask, "primary")
        self.save.setDefault(True)
        buttons = row(STRETCH, button("Cancel", "Close", self.reject), self.copy, self.save)
        choices = column(
            form, self.legend, self.caption, self.grey, self.complaint, STRETCH, buttons
        )
        shown = column(self.preview, self.measures)
        self.setLayout(row(shown, choices, gap=16, margins=(14, 14, 14, 14)))

    def offer(self, content: figures.FigureContent) -> None:
        """The content's own size holds while the field for the size is empty."""
        self._content = content
        self.legend.setChecked("no-legend" not in content.view.overlays)
        for name in ("x_limits", "y_limits"):
            self.fields[name].setEnabled(not content.view.is_3d)
        self.preview.clear()
        self._refresh()
        self.open()

    def _read(self, name: str, read: Callable[[str], Value]) -> Value | None:
        field = self.fields[name]
        try:
            return read(field.text()) if field.text() and field.isEnabled() else None
        except InputError as error:
            raise InputError(f"{_FIELDS[name][0]}: {error}") from error

    def _chosen(self) -> figures.FigureContent:
        assert self._content
        options = FigureOptions(
            size=self._read("size", parse_size) or self._content.options.size,
            dpi=self._read("dpi", parse),
            font_size=self._read("font_size", parse),
            title=self.fields["title"].text(),
            x_label=self._read("x_label", str.strip),
            y_label=self._read("y_label", str.strip),
            x_limits=self._read("x_limits", parse_limits),
            y_limits=self._read("y_limits", parse_limits),
            legend=self.legend.isChecked(),
            caption=self.caption.isChecked(),
            grey=self.grey.isChecked(),
        )
        return replace(self._content, options=options)

    def _refresh(self, _: object = None) -> None:
        try:
            content = self._chosen()
            page = figure_files.page_for(content)
        except InputError as error:
            self.job.drop()
            self._complain(error)
            return
        (width, height), (across, down) = page.pixels, page.mm
        dpi = width / across * MM_PER_INCH
        self.measures.setText(
            f"{across:.0f} × {down:.0f} mm. A PNG has {width} × {height} pixels, at {dpi:.0f} dpi."
        )
        drawing = partial(figures.image, content, self._shrunk(page))
        self.job.start_next(drawing, self._show, self._complain)

    def _shrunk(self, page: Page) -> Page:
        """The same page, with as many pixels as the preview has."""
        width, height = page.pixels
        factor = min(_PREVIEW[0] / width, _PREVIEW[1] / height) * self.devicePixelRatioF()
        return replace(page, pixels=(round(width * factor), round(height * factor)))

    def _show(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(image))
        self._complain(None)

    def _complain(self, error: InputError | None) -> None:
        self.complaint.setText(str(error) if error else "")
        for control in (self.preview, self.copy, self.save):
            control.setEnabled(error is None)

    def _ask(self, copy: bool = False) -> None:
        (self.copy_wanted if copy else self.save_wanted).emit(self._chosen())
