"""One setting: its symbol, a typed value, a slider, and what its two ends do."""

import math
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.theme import icon
from svmviz.gui.common.widgets import (
    STRETCH,
    NumberField,
    Slider,
    button,
    column,
    described,
    label,
    row,
)
from svmviz.gui.document import Document, Edit
from svmviz.numerals import show
from svmviz.scene.settings.configure import with_settings
from svmviz.scene.settings.scales import Scale, scale_for
from svmviz.svm.parameters import PARAMETERS

_NOTCHES = 900
_DIGITS, _INLINE_DIGITS = 8, 4  # A field has room for this many, and grows for more.
_INLINE_SLIDER = 56, 220  # its least and greatest length, in pixels
_SWEEP_SECONDS = 7.0
_SIGMA_GAP = 5  # pixels
_WIDEST_SIGMA = "σ = 0.0000"  # Room is kept for this, so that a slider beside it keeps its length.
_SWEEP_END = 1.05  # A sweep rests a moment on its last value, so that it can be seen.


class ParameterControl(QWidget):
    def __init__(
        self, document: Document, name: str, extra: QWidget | None = None, inline: bool = False
    ) -> None:
        super().__init__()
        self.document, self.name = document, name
        wording = PARAMETERS[name]
        self._title = f"Change {wording.symbol}"
        self._scale, self._scaled_for = scale_for(name, document.shown), self._scale_key()
        self.complaint = label(role="error", wrap=True)
        digits = _INLINE_DIGITS if inline else _DIGITS
        self.field = NumberField(
            wording.symbol,
            wording.meaning,
            self._typed,
            self.complaint,
            digits,
            whole=self._scale.whole,
        )
        self.slider = Slider(f"{wording.symbol} slider", wording.meaning)
        self.slider.setRange(0, _NOTCHES)
        self.slider.setSingleStep(_NOTCHES // 5 if self._scale.whole else 10)
        self.slider.setPageStep(_NOTCHES // 5 if self._scale.whole else 100)
        self.slider.sliderPressed.connect(self._grab)
        self.slider.sliderReleased.connect(self._let_go)
        self.slider.valueChanged.connect(self._slid)
        self.play = button(
            f"Sweep {wording.symbol}",
            f"Sweep {wording.symbol} where the model changes; press again to stay there",
            self._toggle_sweep,
            "flat",
            "play",
        )
        self._sweep, self._sweep_start = QTimer(self, interval=25), 0.0
        self._sweep_scale: Scale | None = None  # None while it is being found
        self._finding = LatestJob(JobRunner(self))
        self._sweep.timeout.connect(self._sweep_on)
        document.settled.connect(self._end_sweep)
        self.low, self.high = label(role="hint"), label(role="hint")
        self.sigma = described(label(role="hint"), "σ", "The Gaussian's width: γ = 1 / (2σ²)")
        self.sigma.hide()
        symbol = label(wording.symbol, "symbol")
        if inline:
            self.slider.setMinimumWidth(_INLINE_SLIDER[0])
            self.slider.setMaximumWidth(_INLINE_SLIDER[1])
            line = row(symbol, self.play, self.slider, 4, self.field, self.sigma, STRETCH, gap=1)
            self.sigma.setIndent(_SIGMA_GAP)
            line.setStretchFactor(self.slider, 100)
            self.setLayout(column(line, self.complaint, gap=1))
        else:
            ends = [row(self.low, STRETCH, self.high)] if any(wording.ends) else []
            top = row(
                symbol, self.play, self.sigma, STRETCH, *([extra] if extra else []), self.field
            )
            self.setLayout(column(top, self.complaint, self.slider, *ends, gap=1))
        self.play.setVisible(wording.logarithmic)

    def _scale_key(self) -> object:
        """A slider must not change its range under the hand, nor with each added point."""
        scene = self.document.shown
        return (
            scene.numbering,
            scene.plane,
            scene.scaling,
            scene.settings.type,
            scene.settings.kernel,
            scene.points.labels.tobytes() if self.name == "nu" else None,
        )

    @property
    def scale(self) -> Scale:
        key = self._scale_key()
        if self._scaled_for != key:
            self._scale, self._scaled_for = scale_for(self.name, self.document.shown), key
        return self._scale

    def refresh(self) -> None:
        settings = self.document.shown.settings
        low, high = settings.kind.slider_ends.get(self.name, PARAMETERS[self.name].ends)
        self.low.setText(low)
        self.high.setText(high)
        value = getattr(settings, self.name)
        self.field.display(value)
        self.slider.display(round(_NOTCHES * self.scale.share_of(value)))
        if self.name == "gamma":
            self._show_sigma(settings.kernel_function.sigma)

    def _show_sigma(self, sigma: float | None) -> None:
        self.sigma.setVisible(sigma is not None)
        if sigma is not None:
            self.sigma.setText(f"σ = {show(sigma, 3)}")
            self.sigma.setMinimumWidth(self.sigma.fontMetrics().horizontalAdvance(_WIDEST_SIGMA))

    def _setting(self, value: float) -> Edit:
        return lambda scene: with_settings(
            scene, **{self.name: round(value) if self.scale.whole else value}
        )

    def _typed(self, value: float) -> None:
        may_be_infinite = self.name == "C" and self.document.shown.settings.kind.has_hard_margin
        if not (value == math.inf and may_be_infinite):
            self.scale.check(value)
        self.document.edit(self._title, self._setting(value))

    def _grab(self) -> None:
        self.document.begin(self._title)

    def _let_go(self) -> None:
        self.document.end()
        self.refresh()

    def _slid(self, notch: int) -> None:
        value = self.scale.value_at(notch / _NOTCHES)
        if not self.slider.isSliderDown():
            self.document.repeat(self._title, self._setting(value))
        elif value != getattr(self.document.shown.settings, self.name):
            self.document.apply(self._setting(value), self._title)

    def _toggle_sweep(self) -> None:
        if self._sweep.isActive():
            self.document.end()
            return
        self.document.begin(self._title)
        scene, self._sweep_scale = self.document.shown, None

        def find() -> Scale:
            from svmviz.analysis.sweep_range import sweep_scale

            return sweep_scale(scene, self.name)

        def found(scale: Scale) -> None:
            self._sweep_scale, self._sweep_start = scale, time.perf_counter()

        self._finding.start(find, found, lambda _: found(self.scale))
        self._sweep.start()
        self.play.setIcon(icon("pause"))

    def _sweep_on(self) -> None:
        if self._sweep_scale is None:
            return
        share = (time.perf_counter() - self._sweep_start) / _SWEEP_SECONDS
        if share > _SWEEP_END:
            self.document.cancel()
        else:
            self.document.apply(self._setting(self._sweep_scale.value_at(min(share, 1.0))))

    def _end_sweep(self) -> None:
        if self._sweep.isActive() and not self.document.in_gesture:
            self._sweep.stop()
            self.play.setIcon(icon("play"))
