"""The statistics of the model on screen."""

import html

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from svmviz.analysis.records import Statistic, Summary
from svmviz.gui.common.theme import faded
from svmviz.gui.common.widgets import STRETCH, Choice, column, holder, label, row
from svmviz.gui.hidden_answer import hidden_line
from svmviz.gui.plot_area import PlotArea

_HEAD, _LINE = 58, 23  # pixels
_VALUE, _SECOND_LINE = 30, 12  # pixels for a headline's figure, and more for a label of two lines
_SPREAD_WIDTH = 1.5  # A score with its spread takes this many times another figure's width.
_CLEARANCE = 14  # pixels between two headline figures


def _fitted(font: QFont, text: str, room: float) -> QFont:
    """The font, made smaller if the text would not fit."""
    share = room / max(QFontMetricsF(font).horizontalAdvance(text), room)
    fitted = QFont(font)
    fitted.setPixelSize(int(share * font.pixelSize()))
    return fitted


class Statistics(QWidget):
    """Painted as one widget: a dozen labels would lay the panel out anew in every frame."""

    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self._theme = area.theme
        self.summary, self.stale = Summary(), False
        self.setAccessibleName("Result")

    def display(self, summary: Summary, stale: bool) -> None:
        if (summary, stale) != (self.summary, self.stale):
            self.summary, self.stale = summary, stale
            height = self._head_height() + _LINE * len(summary.details)
            self.setMinimumHeight(round(self._theme.look.scale * height))
            self.setAccessibleDescription(
                "; ".join(f"{f.label} {f.value}" for f in summary.headline + summary.details)
            )
            self.update()

    def _head_height(self) -> int:
        """A table's scores have long labels."""
        return _HEAD + _SECOND_LINE if self.summary.beside else _HEAD

    def _headline_boxes(self) -> list[tuple[Statistic, QRectF]]:
        headline, height = self.summary.headline, self._head_height() * self._theme.look.scale
        shares = [1.0] * len(headline)
        if self.summary.beside:
            shares[0] = _SPREAD_WIDTH
        boxes, left = [], 0.0
        for statistic, share in zip(headline, shares, strict=True):
            width = self.width() * share / sum(shares)
            boxes.append((statistic, QRectF(left, 0, width, height)))
            left += width
        return boxes

    def _detail_boxes(self) -> list[tuple[Statistic, QRectF]]:
        scale, top = self._theme.look.scale, self._head_height()
        return [
            (statistic, QRectF(0, (top + n * _LINE) * scale, self.width(), _LINE * scale))
            for n, statistic in enumerate(self.summary.details)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        look, align = self._theme.look, Qt.AlignmentFlag
        ink, muted = faded(look.ink, 0.3 if self.stale else 1.0), QColor(look.muted)
        large, small, body = look.font(22, bold=True), look.font(10.5), look.font(12.5)
        value_height = _VALUE * look.scale
        below = align.AlignHCenter | align.AlignTop | Qt.TextFlag.TextWordWrap
        with QPainter(self) as painter:

            def write(box: QRectF, where: int, text: str, font: QFont, colour: QColor) -> None:
                painter.setFont(font)
                painter.setPen(colour)
                painter.drawText(box, where | Qt.TextFlag.TextDontClip, text)

            for statistic, box in self._headline_boxes():
                write(box.adjusted(0, value_height, 0, 0), below, statistic.label, small, muted)
                box.setHeight(value_height)
                font = _fitted(large, statistic.value, box.width() - _CLEARANCE)
                write(box, align.AlignCenter, statistic.value, font, ink)
            for statistic, box in self._detail_boxes():
                write(box, align.AlignVCenter, statistic.label, body, muted)
                write(box, align.AlignRight | align.AlignVCenter, statistic.value, body, ink)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            boxes = self._headline_boxes() + self._detail_boxes()
            meaning = next((each.meaning for each, box in boxes if box.contains(event.pos())), "")
            # It may name a class, which Qt would otherwise take for markup.
            tip = f"<qt>{html.escape(meaning)}</qt>" if meaning else ""
            QToolTip.showText(event.globalPos(), tip, self)
            return True
        return super().event(event)


class ResultPanel(QWidget):
    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self.area, self.statistics = area, Statistics(area)
        self.pair = Choice(
            "Machine shown",
            "All the classes' regions, or one machine with its margins",
            role="small",
        )
        self.pairs: dict[tuple[int, int] | None, str] = {}  # what Show offers
        self.pair.setMaximumWidth(190)
        self.pair.chosen.connect(area.focus_pair)
        self._hidden = hidden_line(area.document, "Hidden.")
        self._hidden.hide()
        self._pair_row = holder(row(label("Show", "muted"), self.pair))
        self.setLayout(
            column(
                row(label("RESULT", "title"), STRETCH, self._pair_row),
                self._hidden,
                self.statistics,
                gap=8,
            )
        )
        self._pair_row.hide()
        area.answered.connect(self.refresh)
        area.rearranged.connect(self.refresh)
        area.validator.answered.connect(self.refresh)

    def refresh(self) -> None:
        result = self.area.result
        if result is None:
            return
        picture = self.area.active.picture
        summary = self.area.validator.summary(self.area.active)
        self._hidden.setVisible(self.area.document.view.hides_answer)
        self.statistics.display(summary or Summary(), picture.stale)
        fit, model = result.fit, result.fit.model
        several = model is not None and len(model.predictors) > 1
        self._pair_row.setVisible(several)
        self.pairs = {}
        if model and several:
            self.pairs[None] = "All classes"
            self.pairs |= {fit.keys_of(each): fit.title_of(each) for each in model.predictors}
            self.pair.offer(self.pairs)
            self.pair.display(result.fit.pair if result.fit.predictor else None)
