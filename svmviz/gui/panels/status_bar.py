"""The solver's status, the progress of a slow fit, and what the pointer can do.

While the Model tab is out of sight, the headline figures take the place of the hints.
"""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from svmviz.analysis.records import Summary
from svmviz.analysis.scoring.summary import THRESHOLD_LABEL
from svmviz.gui.common.messages import Kind, Message
from svmviz.gui.common.widgets import button, described, holder, label, row, shrinkable
from svmviz.gui.hidden_answer import show_button
from svmviz.gui.plot.tools import TOOLS
from svmviz.gui.plot_area import PlotArea
from svmviz.numerals import class_label

_GAP = "     "  # between two hints
_SLOW_MS = 300  # A quicker fit would only make the progress bar flicker.
_NEWS_MS = 5000
_OTHER_PARTS = 80  # pixels taken by the dot, the margins and the gaps
_LINE_FIGURES = {"w": "w = {}", "Intercept b": "b = {}", "Line": "{}"}  # by their labels
_STARTING, _TRAINING = ("Starting…", "muted"), ("Training…", "muted")
_NOT_SEMIDEFINITE = "The kernel is not positive semidefinite"
_WORDS = {
    "optimal": ("Optimal", "good"),
    "local": ("Local optimum", "good"),
    "stopped": ("Stopped", "warn"),
    "not-separable": ("Not separable", "bad"),
    "beyond-precision": ("Beyond precision", "bad"),
}


def _figures(summary: Summary, line_first: bool) -> str:
    """The most wanted come first, as the last are dropped for lack of room."""
    details = {each.label: each.value for each in summary.details}
    line = [form.format(details[name]) for name, form in _LINE_FIGURES.items() if name in details]
    headline = [f"{each.label} {each.value}" for each in summary.headline]
    if THRESHOLD_LABEL in details:  # It is part of the first score, so neither is shown alone.
        headline[0] += f" at threshold {details[THRESHOLD_LABEL]}"
    if "Support vectors" in details:
        headline.append(f"support vectors {details['Support vectors']}")
    return _GAP.join(line + headline if line_first and "w" in details else headline + line)


class _Dot(QWidget):
    colour = ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self.colour))
            painter.drawEllipse(self.rect())


class StatusBar(QStatusBar):
    def __init__(self, area: PlotArea) -> None:
        super().__init__(sizeGripEnabled=False)
        self.area = area
        self._fitted: object = None
        self._news = ""
        self.dot = _Dot()
        self.status = label()
        self.help = shrinkable(label(role="muted"))
        self.count = label(role="muted")
        self.dot.setFixedSize(10, 10)
        self.bar = described(
            QProgressBar(textVisible=False, maximum=100), "Progress", "How far the solver has come"
        )
        self.bar.setFixedWidth(160)
        self.stop = button("Stop", "Stop the solver where it is (Esc)", area.stop, "small")
        self.busy = holder(row(self.bar, self.stop))
        self.busy.hide()
        self.show_answer = show_button(area.document)
        self.place = label(role="muted")
        line = holder(
            row(
                self.dot,
                self.status,
                self.show_answer,
                self.busy,
                self.help,
                self.place,
                10,
                self.count,
                gap=8,
                margins=(12, 0, 8, 0),
                grow=4,
            )
        )
        line.setMinimumHeight(26)
        self.addWidget(line, 1)
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._slow.timeout.connect(self._show_progress)
        self._fade = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._fade.timeout.connect(lambda: self._show_news(""))
        area.answered.connect(self.refresh)
        area.rearranged.connect(self.refresh)
        area.validator.answered.connect(self.refresh)
        area.document.selected.connect(self.refresh)
        area.document.messages.posted.connect(self._display)
        area.progress.connect(self._advance)
        area.pointed.connect(self._point)
        area.theme.changed.connect(self._size)
        self._size()
        self.refresh()

    def _size(self) -> None:
        """Fixed sizes keep a changing text from laying the window out again."""
        scale = self.area.theme.look.scale**0.75
        self.status.setFixedSize(round(118 * scale), round(18 * scale))
        self.refresh()

    def _display(self, message: Message) -> None:
        if message.is_status:
            self._show_news(message.text)
            if message.kind is Kind.NEWS:
                self._fade.start()

    def _show_news(self, text: str) -> None:
        self._news, self._fitted = text, None
        self._fade.stop()
        self.help.setText(text)
        self.help.setProperty("role", "symbol" if text else "muted")
        self.help.style().polish(self.help)
        self.refresh()

    def _point(self, text: str) -> None:
        self.place.setText(text)
        self.refresh()

    def _fit_hints(self, text: str) -> None:
        """As many whole hints as there is room for."""
        wanted = (
            text,
            self.width(),
            self.place.text(),
            self.count.text(),
            self.show_answer.isHidden(),
        )
        if self._fitted == wanted:
            return
        self._fitted = wanted
        hints, width_of = text.split(_GAP), self.fontMetrics().horizontalAdvance
        taken = self.status.width() + width_of(self.place.text() + self.count.text())
        if not self.show_answer.isHidden():
            taken += self.show_answer.sizeHint().width()
        room = self.width() - _OTHER_PARTS - taken
        while hints and width_of(_GAP.join(hints)) > room:
            hints.pop()
        self.help.setText(_GAP.join(hints))

    @property
    def offers_stop(self) -> bool:
        return self.stop.isVisible()

    def _advance(self, fraction: float) -> None:
        self.bar.setValue(round(100 * fraction))

    def _show_progress(self) -> None:
        # The start has no progress to measure, and a moving bar would take time from the compiler.
        self.busy.setVisible(self.area.result is not None)

    def _state(self) -> tuple[str, str]:
        pane, result = self.area.active, self.area.result
        if result is None:
            return _STARTING
        if not pane.current or result.phase != "done":
            return _TRAINING
        if result.fit.model is None:
            return (
                ("No model yet", "muted")
                if result.notice and result.notice.hint
                else ("No model", "bad")
            )
        if self.area.document.view.hides_answer:
            return "Hidden", "muted"
        if (
            result.steps
            and result.fit.model.verdict.status == "stopped"
            and result.steps.cursor.step < result.steps.length
        ):
            return f"Step {result.steps.cursor.step:,}", "accent"
        return _WORDS[result.fit.model.verdict.status]

    def refresh(self) -> None:
        document, (text, tone), result = self.area.document, self._state(), self.area.result
        self.status.setText(text)
        self.show_answer.setVisible(document.view.hides_answer)
        colour = getattr(self.area.theme.look, tone)
        if self.dot.colour != colour:
            self.dot.colour = colour
            self.dot.update()
        working = (text, tone) in (_STARTING, _TRAINING)
        if not working or (
            result
            and result.phase != "training"
            and not self.area.active.picture.stale
            and self.busy.isHidden()
        ):
            self._slow.stop()
            self.busy.hide()
        if working and not self._slow.isActive() and self.busy.isHidden():
            self._slow.start()
        scene, selected = document.scene, len(document.selection)
        names = [
            class_label(scene.category(key).name)[:16] if scene.settings.classifies else "a point"
            for key in (document.brush, document.other_brush())
        ]
        count = "1 point" if len(scene.points) == 1 else f"{len(scene.points):,} points"
        self.count.setText(f"{selected:,} of {count} selected" if selected else count)
        if self._news:
            return
        presenting, picture = self.area.theme.look.scale != 1, self.area.active.picture
        # A notice under the plot gives the reason, where there is more to say than this.
        is_unexplained = (text, tone) == _WORDS["local"] and result and not result.notice
        reason = _NOT_SEMIDEFINITE + _GAP if is_unexplained else ""
        if not presenting and document.view.tab is None:
            tool = TOOLS[self.area.tool]
            hints = tool.help.format(*names) if picture.on_plane else tool.margin_help
            self._fit_hints(reason + hints)
            return
        summary = self.area.validator.summary(self.area.active)
        if summary and not picture.stale:
            self._fit_hints(reason + _figures(summary, line_first=presenting))
        else:
            self._fit_hints("")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh()
