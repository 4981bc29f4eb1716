"""The statistics of the model on screen."""

from itertools import combinations

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from svmviz.analysis.records import Statistic, Summary
from svmviz.gui.common.theme import faded
from svmviz.gui.common.widgets import STRETCH, Choice, column, holder, label, row
from svmviz.gui.plot_area import PlotArea
from svmviz.numerals import class_label

_HEAD, _LINE = 58, 23  # pixels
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
            self.setMinimumHeight(
                round(self._theme.look.scale * (_HEAD + _LINE * len(summary.details)))
            )
            self.setAccessibleDescription(
                "; ".join(f"{f.label} {f.value}" for f in summary.headline + summary.details)
            )
            self.update()

    def _boxes(self) -> list[tuple[Statistic, QRectF]]:
        k, width = self._theme.look.scale, self.width()
        headline, details = self.summary.headline, self.summary.details
        heads = [
            (f, QRectF(n * width / len(headline), 0, width / len(headline), _HEAD * k))
            for n, f in enumerate(headline)
        ]
        return heads + [
            (f, QRectF(0, (_HEAD + n * _LINE) * k, width, _LINE * k)) for n, f in enumerate(details)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        look, align = self._theme.look, Qt.AlignmentFlag
        ink, muted = faded(look.ink, 0.3 if self.stale else 1.0), QColor(look.muted)
        large, small, body = look.font(22, bold=True), look.font(10.5), look.font(12.5)
        with QPainter(self) as painter:
            for n, (statistic, box) in enumerate(self._boxes()):
                head = n < len(self.summary.headline)
                painter.setFont(small if head else body)
                painter.setPen(muted)
                where = (
                    align.AlignHCenter | align.AlignTop | Qt.TextFlag.TextDontClip
                    if head
                    else align.AlignVCenter
                )
                painter.drawText(
                    box.adjusted(0, 30 * look.scale * head, 0, 0), where, statistic.label
                )
                painter.setFont(
                    _fitted(large, statistic.value, box.width() - _CLEARANCE) if head else body
                )
                painter.setPen(ink)
                painter.drawText(
                    box.adjusted(0, 0, 0, -28 * look.scale * head),
                    align.AlignCenter if head else align.AlignRight | align.AlignVCenter,
                    statistic.value,
                )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(
                event.globalPos(),
                next((f.meaning for f, box in self._boxes() if box.contains(event.pos())), ""),
                self,
            )
            return True
        return super().event(event)


class ResultPanel(QWidget):
    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self.area, self.statistics = area, Statistics(area)
        self.pair = Choice(
            "Machine shown",
            "All the classes' regions, or one pair's machine with its margins",
            role="small",
        )
        self.pairs: dict[tuple[int, int] | None, str] = {}  # what Show offers
        self.pair.setMaximumWidth(190)
        self.pair.chosen.connect(area.focus_pair)
        self._hidden = label("Hidden. Press H to show the answer.", "muted", wrap=True)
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

    def refresh(self) -> None:
        result = self.area.result
        if result is None:
            return
        picture = self.area.active.picture
        self._hidden.setVisible(picture.answer is None)
        self.statistics.display(picture.summary or Summary(), picture.stale)
        model, classes = result.fit.model, result.fit.scene.classes
        several = model is not None and len(model.predictors) > 1
        self._pair_row.setVisible(several)
        self.pairs = {}
        if model and several:
            pairs = combinations((classes[place] for place in model.classes), 2)
            self.pairs[None] = "All classes"
            for a, b in pairs:
                self.pairs[a.key, b.key] = f"{class_label(a.name)} vs {class_label(b.name)}"
            self.pair.offer(self.pairs)
            self.pair.display(result.fit.pair if result.fit.predictor else None)
