"""The menu bar and every shortcut, from one table."""

import html
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QTextBrowser

from svmviz import __version__
from svmviz.gui.common.widgets import column, literal
from svmviz.gui.export.exporter import DATA_FORMATS
from svmviz.gui.files import actions
from svmviz.gui.plot.tools import TOOLS
from svmviz.gui.plot_area import MODES
from svmviz.gui.tabs.tab_pane import TABS
from svmviz.scene import edits
from svmviz.scene.view_state import OVERLAYS

if TYPE_CHECKING:
    from svmviz.gui.window import Window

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


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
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
        for place in range(9):
            self._add(
                None,
                f"Class {place + 1}",
                partial(window.toolbar.chips.choose_nth, place),
                str(place + 1),
            )
        self._add(None, "Escape", window.escape, "Esc")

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
                action.setCheckable(True)
                menu.aboutToShow.connect(lambda: action.setChecked(ticked()))

    def _file(self, menu: QMenu) -> None:
        window, add = self._window, self._add
        add(menu, "New", window.files.new, Standard.New)
        add(menu, "Open…", window.files.ask_to_open, Standard.Open)
        recent = menu.addMenu("Open recent")
        menu.aboutToShow.connect(partial(self._list_recent, recent))
        add(menu, "Datasets…", window.open_gallery, "Ctrl+D")
        menu.addSeparator()
        add(menu, "Save", window.files.save, Standard.Save)
        add(menu, "Save as…", partial(window.files.save, True), Standard.SaveAs, "Ctrl+Shift+S")
        export = menu.addMenu("Export")
        add(export, "Figure (PNG, SVG, PDF)…", window.exporter.figure, "Ctrl+E")
        for text, sweep in (
            ("the solver's steps", None),
            ("a sweep of C", "C"),
            ("a sweep of γ", "gamma"),
        ):
            add(export, f"GIF of {text}…", partial(window.exporter.animation, sweep))
        export.addSeparator()
        for entry in DATA_FORMATS:
            add(export, entry, partial(window.exporter.data, entry))
        menu.addSeparator()
        if sys.platform == "darwin":
            add(menu, "Close", window.close, Standard.Close)
        add(menu, "Quit", window.close, Standard.Quit, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in actions.recent():
            menu.addAction(
                literal(f"{path.name}  ({path.parent})"), partial(self._window.files.open, path)
            )
        menu.setEnabled(not menu.isEmpty())

    def _edit(self, menu: QMenu) -> None:
        window = self._window
        document = self._window.document
        add = self._add
        chips = self._window.toolbar.chips
        add(menu, "Undo", document.undo, Standard.Undo)
        add(menu, "Redo", document.redo, Standard.Redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        add(menu, "Cut", window.clipboard.cut, Standard.Cut)
        add(menu, "Copy", window.clipboard.copy, Standard.Copy)
        add(menu, "Copy the figure", window.exporter.copy_figure, "Ctrl+Shift+C")
        add(menu, "Paste", window.clipboard.paste, Standard.Paste)
        add(menu, "Delete", window.clipboard.delete, "Del", "Backspace")
        add(
            menu,
            "Select all",
            lambda: document.select(document.scene.points.ids),
            Standard.SelectAll,
        )
        add(menu, "Clear the plot", lambda: document.edit("Clear", edits.clear))
        menu.addSeparator()
        add(
            menu, "Give the selection the current class", lambda: chips.relabel(document.brush), "R"
        )
        add(menu, "Add a class", chips.add_class)
        add(menu, "Rename the current class…", lambda: chips.rename(document.brush))
        add(menu, "Remove the current class", lambda: chips.remove(document.brush))
        menu.addSeparator()
        tools, area = menu.addMenu("Tool"), window.area
        for name, tool in TOOLS.items():
            add(
                tools,
                name,
                partial(area.set_tool, name),
                tool.key,
                ticked=partial(lambda name: area.tool == name, name),
            )
        add(tools, "Smaller radius", partial(area.resize_brush, 0.8), "[")
        add(tools, "Larger radius", partial(area.resize_brush, 1.25), "]")
        add(
            menu,
            "Snap to grid",
            lambda: area.set_snap(not area.snap),
            "G",
            ticked=lambda: area.snap,
        )

    def _view(self, menu: QMenu) -> None:
        window, area, add = self._window, self._window.area, self._add
        for k, mode in enumerate(MODES):
            add(
                menu,
                mode,
                partial(area.set_mode, mode),
                f"Ctrl+{k + 1}",
                ticked=partial(lambda mode: area.mode == mode, mode),
            )
        tab_pane = menu.addMenu("TabPane")
        for k, (name, (title, _)) in enumerate(TABS.items()):
            add(
                tab_pane,
                title,
                partial(window.tab_pane.toggle_by_key, name),
                f"Ctrl+{k + 4}",
                ticked=partial(lambda name: window.tab_pane.name == name, name),
            )
        menu.addSeparator()
        for name, text in OVERLAYS.items():
            toggle = partial(lambda name: area.set_overlays(area.overlays ^ {name}), name)
            add(
                menu,
                text,
                toggle,
                *{"line": ["Y"], "band": ["B"], "no-model": ["H"]}.get(name, []),
                ticked=partial(lambda name: name in area.overlays, name),
            )
        menu.addSeparator()
        add(menu, "Fit to data", partial(area.show_region, None), "F")
        add(menu, "Zoom in", lambda: area.active.canvas.zoom(1.3), Standard.ZoomIn, "+", "=")
        add(menu, "Zoom out", lambda: area.active.canvas.zoom(1 / 1.3), Standard.ZoomOut, "-")
        menu.addSeparator()
        themes = menu.addMenu("Colours")
        for name in ("System", "Light", "Dark"):
            add(
                themes,
                name,
                partial(window.theme.choose, name),
                ticked=partial(lambda name: window.theme.choice == name, name),
            )
        add(menu, "Present", window.toggle_presenting, "F5")
        add(menu, "Next lesson step", partial(window.lessons.turn, 1), "PgDown")
        add(menu, "Previous lesson step", partial(window.lessons.turn, -1), "PgUp")
        for text in ("Next lesson step", "Previous lesson step"):  # Otherwise the keys scroll.
            self.actions[text].setEnabled(False)
            window.lessons.playing.connect(self.actions[text].setEnabled)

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
