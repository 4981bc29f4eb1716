"""Adding query points: at the pointer, or typed into a field."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.gui.common.widgets import column, described, label, row
from svmviz.gui.plot_area import PlotArea
from svmviz.numerals import listed
from svmviz.scene import queries
from svmviz.scene.scene import Scene

_ADDING = "Add query point"
_MOST_NAMED = 4  # features in the field's hint


def add_at_pointer(area: PlotArea) -> None:
    """If the pointer is on no plot, at the centre of the active one."""
    canvases = [pane.canvas for pane in area.panes]
    canvas = next((each for each in canvases if each.pointer is not None), area.active.canvas)
    if canvas.refuses_placing():
        return
    at = canvas.pointer
    if at is None or not canvas.port.rect.contains(*at):
        at = canvas.port.centre
    xy = canvas.short_place(at)
    area.document.edit(_ADDING, lambda scene: queries.add_query_at(scene, xy))


def _hint(scene: Scene) -> str:
    names = [scene.columns[k].name or scene.coordinates[k] for k in scene.input_columns]
    if scene.is_wide:
        return listed(names, _MOST_NAMED)
    return f"{', '.join(names)}, such as {'3, 2' if len(names) > 1 else '3'}"


class QueryField(QWidget):
    """Enter adds the typed point. A mistake is explained in `complaint`, which the owner places."""

    added = Signal()

    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self._area, self._document = area, area.document
        self.title = label()
        tip = "Type a point and press Enter. The model answers for it, and is not trained on it"
        self.field = described(QLineEdit(), "Query point", tip)
        self.complaint = label(role="error", wrap=True)
        self.complaint.hide()
        self.setLayout(row(self.title, self.field))
        self.setFocusProxy(self.field)
        self.field.returnPressed.connect(self._add)
        self.field.textChanged.connect(self.complaint.hide)
        self._document.settled.connect(self._follow_scene)
        self._follow_scene()

    def _follow_scene(self) -> None:
        scene = self._document.scene
        self.title.setText("Predict at" if scene.settings.regresses else "Classify")
        self.field.setPlaceholderText(_hint(scene))

    def _add(self) -> None:
        from svmviz.formats.tables.new_rows import typed_query  # The table readers load slowly.

        document = self._document
        try:
            features = typed_query(document.scene, self.field.text(), Options())
            queries.add_query(document.scene, features)  # A refusal belongs beside the field.
        except InputError as error:
            self.complaint.setText(str(error))
            self.complaint.show()
            return
        document.edit(_ADDING, lambda scene: queries.add_query(scene, features))
        self.field.clear()
        self.field.clearFocus()  # so that the tool keys and Undo reach the plot again
        canvas = self._area.active.canvas
        pixel = canvas.port.pixels(queries.query_places(document.scene)[-1])
        if canvas.picture.on_plane and not canvas.port.rect.contains(*pixel):
            document.show_region(None)
        self.added.emit()


def ask_for_query(area: PlotArea) -> None:
    dialog, field = QDialog(area.window()), QueryField(area)
    dialog.setWindowTitle("Query point")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    note = label("Press Enter. The model answers for the point, and is not trained on it.", "muted")
    dialog.setLayout(column(field, field.complaint, note, margins=(14, 14, 14, 14)))
    field.added.connect(dialog.accept)
    dialog.show()
    field.setFocus()
