"""Colours, type sizes and icons, in light and dark."""

from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from svmviz.gui.common import folders
from svmviz.scene.styles import STYLES, channels
from svmviz.svm.multiclass import REST

_HERE = Path(__file__).parent
_PRESENTING_SCALE = 1.5
_PRESENTING_FONT = 18  # pixels; the least that can be read from the back of a room
_TAB_SCALE = 1.4  # the most by which a tab grows, which brings its text to that size


@dataclass(frozen=True)
class Look:
    window: str
    card: str
    paper: str  # the plot's background
    line: str
    ink: str
    muted: str
    strong: str  # a chosen segment
    on_strong: str
    wash: str  # behind the accent
    accent: str
    good: str
    warn: str
    bad: str
    glow: float = 0.0  # the share of white in a class's marks, which a dark tint would swallow
    scale: float = 1.0  # larger when presenting
    least_font: int = 1  # in pixels

    @cached_property
    def hues(self) -> list[str]:
        """By class, the colour of its marks and margin."""
        return [
            QColor(*(round(v + self.glow * (255 - v)) for v in channels(style.colour))).name()
            for style in STYLES
        ]

    def hue(self, key: int) -> str:
        """Of a class, or of the rest that one class is set against."""
        return self.muted if key == REST else self.hues[key]

    def font(self, size: float = 12, bold: bool = False) -> QFont:
        font = QFont(QApplication.font())
        font.setPixelSize(max(round(size * self.scale), self.least_font))
        font.setBold(bold)
        return font


LIGHT = Look(
    window="#f5f6f8",
    card="#ffffff",
    paper="#fcfcfa",
    line="#dcdfe5",
    ink="#1d2433",
    muted="#636d80",
    strong="#2f3a4c",
    on_strong="#ffffff",
    wash="#e3eefb",
    accent="#1f6fc5",
    good="#23935b",
    warn="#b26a00",
    bad="#c8372d",
)
DARK = Look(
    window="#1b1e25",
    card="#262a33",
    paper="#14161b",
    line="#3a404c",
    ink="#e9ecf2",
    muted="#9aa3b5",
    strong="#dfe4ee",
    on_strong="#1b1e25",
    wash="#243b57",
    accent="#4d97e6",
    good="#4cc38a",
    warn="#f0b04a",
    bad="#ff7b70",
    glow=0.24,
)


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(_HERE / "icons" / f"{name}.svg"))


def _palette(look: Look) -> QPalette:
    palette, role = QPalette(QColor(look.card), QColor(look.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText), look.ink),
        ((role.Base, role.Button), look.card),
        ((role.Window, role.AlternateBase), look.window),
        ((role.Highlight,), look.wash),
        ((role.PlaceholderText,), look.muted),
        ((role.Link, role.Accent), look.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(look.muted, 0.6))
    return palette


class Theme(QObject):
    """Dresses a window. It follows the system's colour scheme unless told otherwise."""

    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self.look = window, LIGHT
        self.choice = str(folders.preferences().value("colours", "System"))
        self._tell_system()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def tab_look(self) -> Look:
        """A tab is dense, so it grows less than the plot when presenting."""
        return replace(self.look, scale=min(self.look.scale, _TAB_SCALE))

    def choose(self, choice: str) -> None:
        self.choice = choice
        folders.preferences().setValue("colours", choice)
        self._tell_system()
        self._apply()

    def present(self, on: bool) -> None:
        scale, least_font = (_PRESENTING_SCALE, _PRESENTING_FONT) if on else (1.0, 1)
        self.look = replace(self.look, scale=scale, least_font=least_font)
        self._apply()

    def _tell_system(self) -> None:
        """The title bar and the native dialogs follow the choice too."""
        schemes = {"Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}
        QGuiApplication.styleHints().setColorScheme(
            schemes.get(self.choice, Qt.ColorScheme.Unknown)
        )

    def _apply(self) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.choice == "Dark" or (self.choice != "Light" and system_dark)
        colours = DARK if dark else LIGHT
        look = self.look = replace(colours, scale=self.look.scale, least_font=self.look.least_font)
        sizes = {
            name: f"{self.tab_look.font(size).pixelSize()}px"
            for name, size in (("small", 11), ("body", 13), ("large", 15))
        }
        sheet = Template((_HERE / "style.qss").read_text(encoding="utf-8"))
        QApplication.setPalette(_palette(look))
        self._window.setStyleSheet(
            sheet.substitute(asdict(look), icons=(_HERE / "icons").as_posix(), **sizes)
        )
        self.changed.emit()
