"""One SMO step in the plane of its two multipliers: the box, the constraint line and the move."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmviz.gui.common.chart_export import offer_export
from svmviz.gui.common.theme import Theme
from svmviz.gui.common.widgets import described
from svmviz.gui.plot.layers.surface_layer import stroke

if TYPE_CHECKING:
    from svmviz.analysis.explain.stepping import Update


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
        step = self.step
        if not step:
            return
        look = self._theme.tab_look
        side = min(self.width(), self.height()) - 48 * look.scale
        box = QRectF(30 * look.scale, (self.height() - side) / 2 - 6, side, side)
        is_open = math.isinf(step.bounds[0])
        reach = (1.4 * max(*step.old, *step.new) or 1.0,) * 2 if is_open else step.bounds

        def at(alpha_i: float, alpha_j: float) -> QPointF:
            return box.bottomLeft() + QPointF(alpha_i / reach[0], -alpha_j / reach[1]) * side

        def on_line(alpha_j: float) -> QPointF:
            alpha_j = max(-2 * max(reach), min(3 * max(reach), alpha_j))
            return at(
                step.old[0] + step.signs[0] * step.signs[1] * (step.old[1] - alpha_j), alpha_j
            )

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(box, QColor(look.wash))
            painter.setPen(stroke(look.muted, 1.2))
            painter.drawPolyline(
                [
                    box.topLeft(),
                    box.bottomLeft(),
                    box.bottomRight(),
                    *([] if is_open else [box.topRight(), box.topLeft()]),
                ]
            )
            painter.setFont(look.font(11))
            top, subscripts = "→ ∞" if is_open else "C", str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
            name_i, name_j = (f"α{number}".translate(subscripts) for number in step.numbers)
            for x, y, text in (
                (-8, side + 10 * look.scale, "0"),
                (side, side + 10 * look.scale, top),
                (-10, 2, top[-1]),
                (side / 2, side + 10 * look.scale, name_i),
                (-15 * look.scale, side / 2, name_j),
            ):
                place = box.topLeft() + QPointF(x, y)
                painter.drawText(
                    QRectF(place, place),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip,
                    text,
                )
            painter.setClipRect(box.adjusted(-16, -16, 16, 16))
            painter.setPen(stroke(look.muted, 1, (3, 3)))
            painter.drawLine(QLineF(on_line(-math.inf), on_line(math.inf)))
            if step.eta and not math.isclose(step.unclipped, step.new[1], rel_tol=1e-9):
                painter.setPen(stroke(look.bad, 1.6))
                for slant in (QPointF(5, 0), QPointF(0, 5)):
                    painter.drawLine(
                        QLineF(on_line(step.unclipped) - slant, on_line(step.unclipped) + slant)
                    )
            painter.setPen(stroke(look.good, 2.5))
            painter.drawLine(QLineF(at(*step.old), at(*step.new)))
            for alphas, fill in ((step.old, look.card), (step.new, look.good)):
                painter.setBrush(QColor(fill))
                painter.drawEllipse(at(*alphas), 3.5, 3.5)
