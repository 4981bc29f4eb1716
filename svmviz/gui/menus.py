"""The menu bar and every shortcut, from one table."""

import html
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QMessageBox, QTextBrowser

from svmviz import __version__
from svmviz.gui import query_controls
from svmviz.gui.common.widgets import column, literal
from svmviz.gui.export.exercise_dialog import ExerciseDialog
from svmviz.gui.export.exporter import DATA_FORMATS, Exporter
from svmviz.gui.files import actions
from svmviz.gui.files.clipboard import Clipboard
from svmviz.gui.lessons.bar import LessonBar
from svmviz.gui.panels.class_chips import ClassChips
from svmviz.gui.plot.tools import TOOLS
from svmviz.gui.plot_area import MODES, PROJECTION_MODES, PlotArea
from svmviz.gui.tabs.scoring.models import pin_models
from svmviz.gui.tabs.tab_pane import TabPane
from svmviz.scene import edits, queries
from svmviz.scene.view_state import HIDE_ANSWER, MAIN_TABS, OVERLAYS

Standard = QKeySequence.StandardKey
Keys: TypeAlias = str | Standard
_GESTURES = {
    "Add a point, or one of the other class": "Click, right-click",
    "Add a point on top of others": "Shift+click",
    "Pan": "Drag the background, Alt-drag, or the arrow keys",
    "Zoom": "Wheel or pinch",
    "Choose a class, or relabel the selection": "1 to 9",
    "Nudge the selection; further": "Arrow keys; with Shift",
    "Add a point at the centre": "Enter",
    "Select the next point": "N",
    "Solver step, and back": "Space, Shift+Space",
    "Cancel a drag, stop a fit, deselect, leave Present": "Esc",
}


EQUAL_AXES = "Equal axes"
QUERY_ACTIONS = ("Add a query point", "Type a query point…", "Remove the query points")
_OVERLAY_KEYS = {"line": ["Y"], "band": ["B"], "no-model": ["H"]}
_MAIN_OVERLAYS = ("line", HIDE_ANSWER)  # The rest are in a submenu, so that View fits the screen.
_CLASS_KEYS = 9  # the digits 1 to 9
_ZOOM_STEP = 1.3
_RADIUS_STEP = 1.25


@dataclass(frozen=True)
class MenuTargets:
    """The parts of the window that the menus act on."""

    area: PlotArea
    tab_pane: TabPane
    chips: ClassChips
    files: actions.Files
    exporter: Exporter
    clipboard: Clipboard
    lessons: LessonBar
    open_gallery: Callable[[], None]
    toggle_presenting: Callable[[], None]
    escape: Callable[[], None]


class Menus:
    def __init__(self, window: QMainWindow, targets: MenuTargets) -> None:
        self._window, self._targets = window, targets
        self.actions: dict[str, QAction] = {}
        self._ticks: dict[str, Callable[[], bool]] = {}
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        help_menu = bar.addMenu("&Help")
        self._add(help_menu, "Shortcuts", self._show_shortcuts, Standard.HelpContents)
        self._add(
            help_menu,
            "About svmviz",
            lambda: QMessageBox.about(
                window, "svmviz", f"svmviz {__version__}\nSee how a support vector machine works."
            ),
        )
        for place in range(_CLASS_KEYS):
            self._add(
                None,
                f"Class {place + 1}",
                partial(targets.chips.choose_nth, place),
                str(place + 1),
            )
        self._add(None, "Escape", targets.escape, "Esc")

    def _add(
        self,
        menu: QMenu | None,
        text: str,
        act: Callable[[], object],
        *keys: Keys,
        ticked: Callable[[], bool] | None = None,
    ) -> None:
        """The window holds each action too, so its shortcut works with the menu bar hidden."""
        action = QAction(text, self._window)
        bindings = [
            each
            for key in keys
            for each in (
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            )
        ]
        action.setShortcuts([key for k, key in enumerate(bindings) if key not in bindings[:k]])
        action.triggered.connect(lambda: act())
        self._window.addAction(action)
        if menu:
            menu.addAction(action)
            self.actions[text] = action
            if ticked:
                self._ticks[text] = ticked
                action.setCheckable(True)
                menu.aboutToShow.connect(lambda: action.setChecked(ticked()))

    def lend(self, menu: QMenu, *texts: str) -> None:
        """Add these actions to another menu, which is about to open."""
        for text in texts:
            if text in self._ticks:
                self.actions[text].setChecked(self._ticks[text]())
            menu.addAction(self.actions[text])

    def _file(self, menu: QMenu) -> None:
        window, targets, add = self._window, self._targets, self._add
        add(menu, "New", targets.files.new, Standard.New)
        add(menu, "Open…", targets.files.ask_to_open, Standard.Open)
        recent = menu.addMenu("Open recent")
        menu.aboutToShow.connect(partial(self._list_recent, recent))
        add(menu, "Datasets…", targets.open_gallery, "Ctrl+D")
        menu.addSeparator()
        add(menu, "Apply the model to a file…", targets.exporter.predictions)
        add(menu, "Use a file as the test set…", targets.files.ask_for_test_set)
        menu.addSeparator()
        add(menu, "Save", targets.files.save, Standard.Save)
        add(menu, "Save as…", partial(targets.files.save, True), Standard.SaveAs, "Ctrl+Shift+S")
        export = menu.addMenu("Export")
        add(export, "Figure (PNG, SVG, PDF)…", targets.exporter.figure, "Ctrl+E")
        for text, sweep in (
            ("the solver's steps", None),
            ("a sweep of C", "C"),
            ("a sweep of γ", "gamma"),
        ):
            add(export, f"GIF of {text}…", partial(targets.exporter.animation, sweep))
        export.addSeparator()
        for entry in DATA_FORMATS:
            add(export, entry, partial(targets.exporter.data, entry))
        add(menu, "Make exercises…", self._make_exercises)
        menu.addSeparator()
        if sys.platform == "darwin":
            add(menu, "Close", window.close, Standard.Close)
        add(menu, "Quit", window.close, Standard.Quit, "Ctrl+Q")

    def _make_exercises(self) -> None:
        messages = self._targets.area.document.messages
        ExerciseDialog(self._window, messages, self._targets.files.open).open()

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in actions.recent():
            menu.addAction(
                literal(f"{path.name}  ({path.parent})"), partial(self._targets.files.open, path)
            )
        menu.setEnabled(not menu.isEmpty())

    def _edit(self, menu: QMenu) -> None:
        targets = self._targets
        document = targets.area.document
        add = self._add
        chips = targets.chips
        add(menu, "Undo", document.undo, Standard.Undo)
        add(menu, "Redo", document.redo, Standard.Redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        add(menu, "Cut", targets.clipboard.cut, Standard.Cut)
        add(menu, "Copy", targets.clipboard.copy, Standard.Copy)
        add(menu, "Copy the figure", targets.exporter.copy_figure, "Ctrl+Shift+C")
        add(menu, "Paste", targets.clipboard.paste, Standard.Paste)
        add(menu, "Delete", targets.clipboard.delete, "Del", "Backspace")
        add(
            menu,
            "Select all",
            lambda: document.select(document.scene.points.ids),
            Standard.SelectAll,
        )
        add(menu, "Clear the plot", lambda: document.edit("Clear", edits.clear))
        menu.addSeparator()
        place, type_in, remove = QUERY_ACTIONS
        add(menu, place, partial(query_controls.add_at_pointer, targets.area), "Q")
        add(menu, type_in, partial(query_controls.ask_for_query, targets.area), "Shift+Q")
        add(menu, remove, lambda: document.edit(remove, queries.without_queries))
        menu.addSeparator()
        add(
            menu, "Give the selection the current class", lambda: chips.relabel(document.brush), "R"
        )
        add(menu, "Pin this model", partial(pin_models, targets.area), "P")
        add(menu, "Add a class", chips.add_class)
        add(menu, "Rename the current class…", lambda: chips.rename(document.brush))
        add(menu, "Remove the current class", lambda: chips.remove(document.brush))
        menu.addSeparator()
        tools, area = menu.addMenu("Tool"), targets.area
        for name, tool in TOOLS.items():
            add(
                tools,
                name,
                partial(area.set_tool, name),
                tool.key,
                ticked=partial(lambda name: area.tool == name, name),
            )
        add(tools, "Smaller radius", partial(area.resize_brush, 1 / _RADIUS_STEP), "[")
        add(tools, "Larger radius", partial(area.resize_brush, _RADIUS_STEP), "]")
        add(
            menu,
            "Snap to grid",
            lambda: area.set_snap(not area.snap),
            "G",
            ticked=lambda: area.snap,
        )

    def _view(self, menu: QMenu) -> None:
        targets, area, add = self._targets, self._targets.area, self._add
        document = area.document
        for k, mode in enumerate(MODES):
            add(
                menu,
                mode,
                partial(area.set_mode, mode),
                f"Ctrl+{k + 1}",
                ticked=partial(lambda mode: area.mode == mode, mode),
            )
        for mode in PROJECTION_MODES:
            ticked = partial(lambda mode: area.mode == mode, mode)
            add(menu, mode, partial(area.set_mode, mode), ticked=ticked)
        area.rearranged.connect(self._offer_projections)
        self._offer_projections()
        self.tabs = menu.addMenu("Tabs")
        add(
            self.tabs,
            "Model",
            partial(targets.tab_pane.open, None),
            ticked=lambda: targets.tab_pane.name is None,
        )
        for k, (name, entry) in enumerate(MAIN_TABS.items()):
            add(
                self.tabs,
                entry.title,
                partial(targets.tab_pane.toggle_by_key, name),
                f"Ctrl+{len(MODES) + k + 1}",
                ticked=partial(lambda name: targets.tab_pane.buttons[name].isChecked(), name),
            )
        menu.addSeparator()
        overlays = menu.addMenu("Overlays")
        for name, text in OVERLAYS.items():
            add(
                menu if name in _MAIN_OVERLAYS else overlays,
                text,
                partial(document.toggle_overlay, name),
                *_OVERLAY_KEYS.get(name, []),
                ticked=partial(lambda name: name in document.view.overlays, name),
            )
        menu.addSeparator()
        add(
            menu,
            EQUAL_AXES,
            lambda: document.change_view(equal_axes=not document.view.equal_axes),
            ticked=lambda: document.view.equal_axes,
        )
        add(menu, "Fit to data", partial(document.show_region, None), "F")
        add(menu, "Zoom in", lambda: area.active.canvas.zoom(_ZOOM_STEP), Standard.ZoomIn, "+", "=")
        add(
            menu, "Zoom out", lambda: area.active.canvas.zoom(1 / _ZOOM_STEP), Standard.ZoomOut, "-"
        )
        menu.addSeparator()
        themes = menu.addMenu("Colours")
        for name in ("System", "Light", "Dark"):
            add(
                themes,
                name,
                partial(area.theme.choose, name),
                ticked=partial(lambda name: area.theme.choice == name, name),
            )
        add(menu, "Present", targets.toggle_presenting, "F5")
        add(menu, "Next lesson step", partial(targets.lessons.turn, 1), "PgDown")
        add(menu, "Previous lesson step", partial(targets.lessons.turn, -1), "PgUp")
        for text in ("Next lesson step", "Previous lesson step"):  # Otherwise the keys scroll.
            self.actions[text].setEnabled(False)
            targets.lessons.playing.connect(self.actions[text].setEnabled)

    def _offer_projections(self) -> None:
        for mode in PROJECTION_MODES:
            self.actions[mode].setVisible(mode in self._targets.area.modes)

    def _show_shortcuts(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        listed = _GESTURES | {
            text.rstrip("…"): action.shortcut().toString(native)
            for text, action in self.actions.items()
            if action.shortcuts()
        }
        rows = "".join(
            f"<tr><td>{html.escape(text)}</td><td><b>{html.escape(keys)}</b></td></tr>"
            for text, keys in listed.items()
        )
        dialog, browser = QDialog(self._window), QTextBrowser()
        browser.setAccessibleName("Shortcuts")
        browser.setHtml(f'<table cellpadding="4">{rows}</table>')
        dialog.setWindowTitle("Shortcuts")
        dialog.setLayout(column(browser))
        dialog.resize(640, 560)
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()
