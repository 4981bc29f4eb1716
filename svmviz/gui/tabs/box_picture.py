"""One SMO step in the plane of its two multipliers: the box, the constraint line and the move."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmviz.gui.common.chart_export import offer_export
from svmviz.gui.common.theme import Look, Theme
from svmviz.gui.common.widgets import described
from svmviz.gui.plot.layers.surface_layer import stroke

if TYPE_CHECKING:
    from svmviz.analysis.explain.stepping import Update

_ROOM_BEYOND = 1.4  # Without a bound C, the box reaches this many times the largest α.
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _is_open(step: "Update") -> bool:
    """A hard margin has no upper bound, so its box has only two sides."""
    return math.isinf(step.bounds[0])


def _paint_box(painter: QPainter, box: QRectF, step: "Update", look: Look) -> None:
    corners = [box.topLeft(), box.bottomLeft(), box.bottomRight()]
    if not _is_open(step):
        corners += [box.topRight(), box.topLeft()]
    painter.fillRect(box, QColor(look.wash))
    painter.setPen(stroke(look.muted, 1.2))
    painter.drawPolyline(corners)


def _paint_labels(painter: QPainter, box: QRectF, step: "Update", look: Look) -> None:
    side, top = box.width(), "→ ∞" if _is_open(step) else "C"
    below = side + 10 * look.scale
    name_i, name_j = (f"α{number}".translate(_SUBSCRIPTS) for number in step.numbers)
    centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
    painter.setFont(look.font(11))
    for x, y, text in (
        (-8, below, "0"),
        (side, below, top),
        (-10, 2, top[-1]),
        (side / 2, below, name_i),
        (-15 * look.scale, side / 2, name_j),
    ):
        place = box.topLeft() + QPointF(x, y)
        painter.drawText(QRectF(place, place), centred, text)


def _paint_move(painter: QPainter, box: QRectF, step: "Update", look: Look) -> None:
    """The constraint line, the unclipped optimum on it, and the move from the old α to the new."""
    open_reach = _ROOM_BEYOND * max(*step.old, *step.new) or 1.0
    reach = (open_reach, open_reach) if _is_open(step) else step.bounds

    def at(alpha_i: float, alpha_j: float) -> QPointF:
        return box.bottomLeft() + QPointF(alpha_i / reach[0], -alpha_j / reach[1]) * box.width()

    def on_line(alpha_j: float) -> QPointF:
        alpha_j = max(-2 * max(reach), min(3 * max(reach), alpha_j))  # well outside the box
        return at(step.old[0] + step.signs[0] * step.signs[1] * (step.old[1] - alpha_j), alpha_j)

    painter.setClipRect(box.adjusted(-16, -16, 16, 16))
    painter.setPen(stroke(look.muted, 1, (3, 3)))
    painter.drawLine(QLineF(on_line(-math.inf), on_line(math.inf)))
    if step.eta and not math.isclose(step.unclipped, step.new[1]):
        unclipped = on_line(step.unclipped)
        painter.setPen(stroke(look.bad, 1.6))
        for arm in (QPointF(5, 0), QPointF(0, 5)):
            painter.drawLine(QLineF(unclipped - arm, unclipped + arm))
    painter.setPen(stroke(look.good, 2.5))
    painter.drawLine(QLineF(at(*step.old), at(*step.new)))
    for alphas, fill in ((step.old, look.card), (step.new, look.good)):
        painter.setBrush(QColor(fill))
        painter.drawEllipse(at(*alphas), 3.5, 3.5)


class BoxPicture(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        offer_export(self)
        self._theme = theme
        self.step: Update | None = None
        described(
            self,
            "The box",
            "The two multipliers move along the line that keeps Σαy fixed, "
            "from the ring to the dot. A cross is the unclipped optimum",
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.step:
            return
        look = self._theme.tab_look
        side = min(self.width(), self.height()) - 48 * look.scale
        box = QRectF(30 * look.scale, (self.height() - side) / 2 - 6, side, side)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _paint_box(painter, box, self.step, look)
            _paint_labels(painter, box, self.step, look)
            _paint_move(painter, box, self.step, look)
