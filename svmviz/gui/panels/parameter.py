"""One setting: its symbol, a typed value, a slider, and what its two ends do."""

import math
import time
from dataclasses import dataclass

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from svmviz.gui.common.theme import icon
from svmviz.gui.common.widgets import STRETCH, NumberField, Slider, button, column, label, row
from svmviz.gui.document import Document, Edit
from svmviz.scene.settings.configure import with_settings
from svmviz.scene.settings.scales import Scale, scale_for

_NOTCHES = 900
_SWEEP_SECONDS = 7.0


@dataclass(frozen=True)
class Wording:
    symbol: str
    low: str
    high: str
    tip: str


WORDINGS = {
    "C": Wording("C", "wide margin", "few errors", "The cost of each unit of slack"),
    "nu": Wording(
        "ν",
        "few support vectors",
        "many",
        "At least this share of the points are support vectors, and at most this share have slack",
    ),
    "epsilon": Wording(
        "ε",
        "narrow tube",
        "wide tube",
        "Errors up to ε are free. When standardized, ε counts in standard deviations of y",
    ),
    "gamma": Wording(
        "γ", "smooth", "wiggly", "How quickly a point's influence changes with distance"
    ),
    "degree": Wording("d", "straight", "high degree", "The polynomial's degree"),
    "coef0": Wording("r", "", "", "The constant inside the kernel, called coef0 in LIBSVM"),
}


class Parameter(QWidget):
    def __init__(self, document: Document, name: str, extra: QWidget | None = None) -> None:
        super().__init__()
        self.document, self.name = document, name
        wording = WORDINGS[name]
        self._title = f"Change {wording.symbol}"
        self._scale, self._scaled_for = scale_for(name, document.shown), self._scale_key()
        self.complaint = label(role="error", wrap=True)
        self.field = NumberField(
            wording.symbol, wording.tip, self._typed, self.complaint, whole=self._scale.whole
        )
        self.slider = Slider(f"{wording.symbol} slider", wording.tip)
        self.slider.setRange(0, _NOTCHES)
        self.slider.setSingleStep(_NOTCHES // 5 if self._scale.whole else 10)
        self.slider.setPageStep(_NOTCHES // 5 if self._scale.whole else 100)
        self.slider.sliderPressed.connect(self._grab)
        self.slider.sliderReleased.connect(self._let_go)
        self.slider.valueChanged.connect(self._slid)
        self.play = button(
            f"Sweep {wording.symbol}",
            f"Sweep {wording.symbol} across its range; press again to stay there",
            self._toggle_sweep,
            "flat",
            "play",
        )
        self._sweep, self._sweep_start = QTimer(self, interval=25), 0.0
        self._sweep.timeout.connect(self._sweep_on)
        document.settled.connect(self._end_sweep)
        self.low = label(wording.low, "hint")
        ends = [row(self.low, STRETCH, label(wording.high, "hint"))] if wording.low else []
        top = row(
            label(wording.symbol, "symbol"),
            self.play,
            STRETCH,
            *([extra] if extra else []),
            self.field,
        )
        self.setLayout(column(top, self.complaint, self.slider, *ends, gap=1))
        self.play.setVisible(name in ("C", "gamma"))

    def _scale_key(self) -> object:
        """A slider must not change its range under the hand, nor with each added point."""
        scene = self.document.shown
        return (
            scene.origin,
            scene.scaling,
            scene.settings.type,
            scene.settings.kernel,
            scene.points.labels.tobytes() if self.name == "nu" else None,
        )

    @property
    def scale(self) -> Scale:
        if self._scaled_for != (key := self._scale_key()):
            self._scale, self._scaled_for = scale_for(self.name, self.document.shown), key
        return self._scale

    def refresh(self) -> None:
        settings = self.document.shown.settings
        if self.name == "C":
            self.low.setText("flat" if settings.regresses else WORDINGS["C"].low)
        value = getattr(settings, self.name)
        self.field.display(value)
        self.slider.display(round(_NOTCHES * self.scale.share_of(value)))

    def _setting(self, value: float) -> Edit:
        return lambda scene: with_settings(
            scene, **{self.name: round(value) if self.scale.whole else value}
        )

    def _typed(self, value: float) -> None:
        if not (
            value == math.inf and self.name == "C" and self.document.shown.settings.type == "c-svc"
        ):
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
        self._sweep_start = time.monotonic()
        self._sweep.start()
        self.play.setIcon(icon("pause"))

    def _sweep_on(self) -> None:
        share = (time.monotonic() - self._sweep_start) / _SWEEP_SECONDS
        if share > 1.05:
            self.document.cancel()
        else:
            self.document.apply(self._setting(self.scale.value_at(min(share, 1.0))))

    def _end_sweep(self) -> None:
        if self._sweep.isActive() and not self.document.in_gesture:
            self._sweep.stop()
            self.play.setIcon(icon("play"))
