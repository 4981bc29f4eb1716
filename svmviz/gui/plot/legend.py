"""The legend, which lists only what the plot shows. It is a row outside the axes.

Sizes are in pixels at a `Look.scale` of 1.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmviz.analysis.picture import probability_text
from svmviz.analysis.picture.geometry import judge_line
from svmviz.analysis.picture.margin import MarginView
from svmviz.analysis.picture.tints import PROBABILITY_DEPTH
from svmviz.analysis.records import Role
from svmviz.analysis.requests import RESAMPLES, Result
from svmviz.analysis.scoring.summary import standardized_note
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.common.widgets import elided
from svmviz.gui.plot.layers import markers, outlines, queries
from svmviz.gui.plot.layers.overlays import LINE_COLOUR, your_margin_pen
from svmviz.gui.plot.layers.surface_layer import contour_pen, stroke
from svmviz.gui.plot.picture import Picture
from svmviz.numerals import class_label, show
from svmviz.scene.slicing import passes_through
from svmviz.scene.styles import MAX_CLASSES, colour_of
from svmviz.svm.multiclass import REST

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

# The marks that are no point's. They are numbered together, so that no two can be the same.
BOUNDARY, MARGIN, YOUR_LINE, YOUR_MARGIN, NO_MARK, SCALE, SEGMENT, RESAMPLED, QUERY = range(-9, 0)
DARK_DOT = -10  # a support vector in a dense crowd
_FONT = 12
_ROW = 19
_MARK_ROOM = 22  # from an entry's left edge to its text
_GAP = 14  # between two entries
_LONGEST_NAME = 170
_RESAMPLED_OPACITY = 0.45  # A single line as faint as those on the plot would be missed.
_ANY_CLASS = "#7a8496"  # the colour of a mark that stands for every class
_DOT_RADIUS = 3
_DARKER_DOT = 130  # percent, for QColor.darker


@dataclass(frozen=True)
class Entry:
    mark: int  # a mark's code, or one of the constants above
    text: str
    scale: tuple[int, ...] = ()  # the keys of the classes whose tints a mark of SCALE runs through
    room_for: str = ""  # a text that may take its place in a drag, which must not resize the plot
    starts_row: bool = False  # Its length changes in a drag, which must not move other entries.

    @property
    def is_class(self) -> bool:
        return 0 <= self.mark < MAX_CLASSES


def _line_entries(fit: "Fit") -> list[Entry]:
    if fit.predictor is None:
        assert fit.model
        return [Entry(BOUNDARY, fit.model.scheme.border)]
    if fit.scene.settings.regresses:
        line, margins = "Prediction f(x)", "Tube  f ± ε"
    else:
        line, margins = f"f = {show(fit.threshold)}", "f = ±1"
    boundary = Entry(BOUNDARY, line, room_for="f = −0.00" if fit.threshold else "")
    return [boundary, *([Entry(MARGIN, margins)] if fit.predictor.margins else [])]


def _lane_entries(view: MarginView) -> list[Entry]:
    margins = [Entry(MARGIN, "Lead of 1")] if view.margins else []
    return [Entry(BOUNDARY, "Level with a rival"), *margins]


def _star_entries(fit: "Fit", last_starred: Role) -> list[Entry]:
    """Roles after `last_starred` are drawn as darker dots.

    The legend keeps its size when a drag empties a role, and when a zoom turns stars into dots.
    """
    settings = fit.scene.settings
    top = "C" if "C" in settings.parameters else "bound"
    if settings.hard:
        texts = {Role.FREE: "Support vector, α > 0"}
    else:
        texts = {
            Role.FREE: f"Support vector, 0 < α < {top}",
            Role.BOUND: f"α = {top}",
        }
    if (fit.roles == Role.TOUCHING).any():
        texts[Role.TOUCHING] = "On the margin, but α = 0"
    if last_starred == Role.PLAIN:
        first, *others = texts.values()
        blanks = [Entry(NO_MARK, "", room_for=text) for text in others]
        return [Entry(DARK_DOT, "Darker: support vector", room_for=first), *blanks]
    return [
        Entry(int(markers.code(0, role)) if role <= last_starred else DARK_DOT, text)
        for role, text in texts.items()
    ]


def _probability_entry(result: Result) -> Entry:
    fit = result.fit
    if result.steps:
        return Entry(NO_MARK, "A solver's step has no probabilities.")
    if fit.calibration_refusal or not fit.scene.settings.classifies:
        return Entry(NO_MARK, fit.calibration_refusal or "Only a classifier gives probabilities.")
    if result.margin and result.margin.has_lanes:
        return Entry(NO_MARK, "Point at a row for its probabilities.")
    ready, pending = probability_text.about_tint(fit), probability_text.PENDING
    if fit.calibration is None:
        return Entry(NO_MARK, pending, room_for=ready)
    if fit.predictor is None:
        return Entry(NO_MARK, ready, room_for=pending)
    return Entry(SCALE, ready, fit.keys_of(fit.predictor), room_for=pending)


def _resampled_entry(result: Result) -> Entry:
    found = result.resampled
    if result.steps:
        return Entry(NO_MARK, "A solver's step is not resampled.")
    if result.margin:
        return Entry(NO_MARK, "Choose Slice to see the resampled boundaries.")
    if found and found.refusal:
        return Entry(NO_MARK, found.refusal)
    complete = f"{RESAMPLES} bootstrap resamples"
    if found is None:
        return Entry(RESAMPLED, "Resampling…", room_for=complete)
    if len(found.boundaries) < RESAMPLES:
        return Entry(RESAMPLED, f"{len(found.boundaries)} of {complete} gave a model")
    return Entry(RESAMPLED, complete)


def _marks(picture: Picture, dense: bool) -> list[Entry]:
    scene, found = picture.scene, []
    fit = picture.answer.fit if picture.answer else None
    if scene.settings.classifies and len(scene.points):
        pair = picture.margin.fit.pair if picture.margin and not picture.margin.has_lanes else None
        drawn = [each for each in scene.classes if not pair or REST in pair or each.key in pair]
        found += [Entry(each.key, class_label(each.name)) for each in drawn]
    if fit and fit.drawable:
        view = picture.margin
        found += _lane_entries(view) if view and view.has_lanes else _line_entries(fit)
    if fit and fit.drawable and fit.shown_machines and "no-stars" not in picture.overlays:
        found += _star_entries(fit, picture.raised_role if dense else Role.BOUND)
    if picture.answer and picture.answer.fit.drawable and "probability" in picture.overlays:
        found.append(_probability_entry(picture.answer))
    if picture.answer and picture.answer.fit.drawable and "resampled" in picture.overlays:
        found.append(_resampled_entry(picture.answer))
    if scene.queries and picture.margin and picture.margin.has_lanes:
        found.append(Entry(NO_MARK, "Choose Slice to see the query points."))
    elif scene.queries:
        found.append(Entry(QUERY, "Query point"))
    if scene.points.test.any():
        found.append(Entry(int(markers.code(0, markers.TEST)), "Test point"))
    return found + [Entry(int(markers.code(0, ring[0])), ring[1]) for ring in picture.rings()]


def _verdict(picture: Picture) -> str:
    """How the learner's line does, beside the best line there is."""
    assert picture.line is not None
    verdict = judge_line(picture.scene, picture.line)
    if not verdict:
        return "A line needs exactly two classes to part."
    units = standardized_note(picture.scene)
    text = "Your line: 1 error" if verdict.errors == 1 else f"Your line: {verdict.errors} errors"
    if not verdict.errors:
        text += f", margin {show(verdict.width, 3)}{units}"
    best = picture.answer.extras.get("line") if picture.answer else None
    if best is None:
        return text
    if best:
        return f"{text}. The widest margin there is: {show(best, 3)}{units}"
    return f"{text}. No line is free of errors here."


def _score_entries(picture: Picture) -> list[Entry]:
    """With a soft margin, the learner's line is also scored as the SVM scores one."""
    score = picture.line_score
    if score is None:
        return []
    total = f"{show(score.size + score.cost)}{standardized_note(picture.scene)}"
    text = f"½‖w‖² + C Σξ = {show(score.size)} + {show(score.cost)} = {total}"
    best = picture.answer.extras.get("line-score") if picture.answer else None
    if best is not None:
        text += f". Best line: {show(best)}"
    return [Entry(YOUR_MARGIN, text, starts_row=True)]


def entries(*pictures: Picture, dense: bool = False) -> tuple[Entry, ...]:
    """One legend for all these panes. The first gives the hint and the verdict on Your line.

    `dense` says that the points are drawn as dots, as `Crowding` decides.
    """
    first, found = pictures[0], []
    if "no-legend" not in first.overlays:
        found = list(dict.fromkeys(entry for each in pictures for entry in _marks(each, dense)))
    hulls = first.hulls
    if hulls and hulls.description and "no-legend" not in first.overlays:
        mark = NO_MARK if hulls.segment is None else SEGMENT
        found.append(Entry(mark, hulls.description, starts_row=True))
    if first.scene.is_slice and first.on_plane:
        text = f"A slice through {passes_through(first.scene)}. Fainter points lie further from it."
        found.append(Entry(NO_MARK, text))
    notice = first.notice
    if notice and notice.hint:
        found.append(Entry(NO_MARK, notice.text))
    if first.line is not None and "line" in first.overlays:
        found.append(Entry(YOUR_LINE, _verdict(first), starts_row=True))
        found += _score_entries(first)
    return tuple(found)


class _Cell(NamedTuple):
    mark: int
    text: str
    width: float
    scale: tuple[int, ...]


@lru_cache(maxsize=16)
def _rows(shown: tuple[Entry, ...], width: float, look: Look) -> list[list[_Cell]]:
    font, mark_room, gap = look.font(_FONT), _MARK_ROOM * look.scale, _GAP * look.scale
    rows: list[list[_Cell]] = []
    free = 0.0
    for entry in shown:
        room = _LONGEST_NAME * look.scale if entry.is_class else width - mark_room - gap
        text = elided(" ".join(entry.text.split()), font, room)
        texts = text, elided(entry.room_for, font, room)
        cell_width = mark_room + max(map(QFontMetricsF(font).horizontalAdvance, texts)) + gap
        cell = _Cell(entry.mark, text, cell_width, entry.scale)
        if cell.width > free or entry.starts_row:
            rows.append([])
            free = width
        rows[-1].append(cell)
        free -= cell.width
    return rows


def height(shown: tuple[Entry, ...], width: float, look: Look) -> int:
    """The room that the legend needs at this width."""
    return math.ceil(len(_rows(shown, width, look)) * _ROW * look.scale)


def _paint_mark(painter: QPainter, at: QPointF, mark: int, look: Look) -> None:
    if mark >= 0:
        is_class = mark < MAX_CLASSES
        is_plain = is_class or markers.variety_of(mark) == markers.TEST
        size = look.scale * (1.1 if is_plain else 0.75)
        markers.paint_mark(painter, at, mark, size, look, None if is_class else _ANY_CLASS)
    elif mark == QUERY:
        queries.paint_mark(painter, at, look, 0.7 * look.scale, None)
    elif mark == DARK_DOT:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(_ANY_CLASS).darker(_DARKER_DOT))
        painter.drawEllipse(at, _DOT_RADIUS * look.scale, _DOT_RADIUS * look.scale)
    elif mark != NO_MARK:
        if mark == YOUR_LINE:
            pen = stroke(LINE_COLOUR, 2.2 * look.scale)
        elif mark == YOUR_MARGIN:
            pen = your_margin_pen(look)
        elif mark == SEGMENT:
            pen = outlines.segment_pen(look)
        elif mark == RESAMPLED:
            pen = outlines.resampled_pen(look, _RESAMPLED_OPACITY)
        else:
            pen = contour_pen(None if mark == BOUNDARY else 0, look)
            pen.setColor(QColor(look.ink if mark == BOUNDARY else look.muted))
        reach = QPointF(8 * look.scale, 0)
        painter.setPen(pen)
        painter.drawLine(QLineF(at - reach, at + reach))


def _paint_scale(painter: QPainter, at: QPointF, keys: tuple[int, ...], look: Look) -> None:
    """Three swatches: certainly the first class, a tie, and certainly the second."""
    first, second = (faded(colour_of(key), PROBABILITY_DEPTH) for key in keys)
    width, height = 6 * look.scale, 11 * look.scale
    for place, colour in enumerate((first, QColor(look.paper), second)):
        swatch = QRectF(at.x() + (place - 1.5) * width, at.y() - height / 2, width, height)
        painter.fillRect(swatch, QColor(look.paper))
        painter.fillRect(swatch, colour)


def paint(painter: QPainter, area: QRectF, shown: tuple[Entry, ...], look: Look) -> None:
    """Centred in the area, which should be as high as `height` says."""
    rows, mark_room = _rows(shown, area.width(), look), _MARK_ROOM * look.scale
    row_height = _ROW * look.scale
    y = area.center().y() - (len(rows) - 1) * row_height / 2
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(look.font(_FONT))
    for cells in rows:
        x = area.center().x() - (sum(cell.width for cell in cells) - _GAP * look.scale) / 2
        for cell in cells:
            at = QPointF(x + 0.4 * mark_room, y)
            if cell.mark == SCALE:
                _paint_scale(painter, at, cell.scale, look)
            else:
                _paint_mark(painter, at, cell.mark, look)
            painter.setPen(QColor(look.ink))
            box = QRectF(x + mark_room, y, 0, 0)
            painter.drawText(
                box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, cell.text
            )
            x += cell.width
        y += row_height
    painter.restore()
