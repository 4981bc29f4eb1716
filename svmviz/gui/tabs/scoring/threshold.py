"""The threshold's slider in the Scores tab, and its marks on the curves there."""

import math

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from svmviz.arrays import Floats, Ints, at_most
from svmviz.gui.common.chart import Series
from svmviz.gui.common.widgets import NumberField, Slider, button, column, label, row, shrinkable
from svmviz.gui.document import Edit
from svmviz.gui.plot_area import PlotArea
from svmviz.numerals import class_label, show
from svmviz.scene.settings.threshold import takes_threshold, with_threshold

_TITLE = "Change the threshold"
_MEANING = "The positive class is answered where f is above this. The model stays the same"
_NOTCHES = 100  # on each side of 0
_COVERED = 0.8  # the share of points whose f the slider reaches. The rest would only coarsen it.
_SAMPLE = 2000  # values of f, which are enough to find that reach
_DIGITS = 5
_DOT_SIZE = 9  # pixels


def _reach(values: Floats) -> float:
    """The slider's end: 1, 2 or 5 times a power of ten, so that each notch is a round number."""
    needed = float(np.quantile(np.abs(at_most(values, _SAMPLE)), _COVERED))
    if not 0 < needed < math.inf:
        return 1.0
    power = 10.0 ** math.floor(math.log10(needed))
    return next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power > needed)


def _mark(across: tuple[int, int], up: tuple[int, int], colour: str) -> list[Series]:
    """A dot at two shares, each given as a part and its whole. There is none if a whole is 0."""
    if not across[1] or not up[1]:
        return []
    x, y = across[0] / across[1], up[0] / up[1]
    return [Series([x], [y], colour, dots=True, dot_size=_DOT_SIZE)]


def marks_on_roc(confusion: Ints | None, colour: str) -> list[Series]:
    """Where the threshold puts the model on its ROC curve, if it has two classes."""
    if confusion is None or len(confusion) != 2:
        return []
    (rejections, false_alarms), (misses, hits) = confusion
    return _mark((false_alarms, false_alarms + rejections), (hits, hits + misses), colour)


def marks_on_precision_recall(confusion: Ints | None, colour: str) -> list[Series]:
    if confusion is None or len(confusion) != 2:
        return []
    (_, false_alarms), (misses, hits) = confusion
    return _mark((hits, hits + misses), (hits, hits + false_alarms), colour)


class ThresholdControl(QWidget):
    """It is empty unless the scene is a classifier of two classes."""

    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self._area, self._document = area, area.document
        self._reach = 2.0
        complaint = label(role="error", wrap=True)
        self.field = NumberField("Threshold", _MEANING, self._choose, complaint, _DIGITS)
        self.slider = Slider("Threshold slider", _MEANING)
        self.slider.setRange(-_NOTCHES, _NOTCHES)
        self.slider.sliderPressed.connect(lambda: self._document.begin(_TITLE))
        self.slider.sliderReleased.connect(self._document.end)
        self.slider.valueChanged.connect(self._slid)
        self.reset = button("Back to 0", "Put the boundary back at f = 0", self._reset, "small")
        self.rule = shrinkable(label(role="hint"))
        line = row(label("Threshold"), self.slider, self.field, self.reset)
        line.setStretchFactor(self.slider, 1)
        self._controls = QWidget()
        self._controls.setLayout(column(line, complaint, self.rule, gap=1))
        self.setLayout(column(self._controls))
        self._document.changed.connect(self._refresh)
        area.answered.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        scene, result = self._document.shown, self._area.result
        self._controls.setVisible(takes_threshold(scene))
        if not takes_threshold(scene):
            return
        predictor = result.fit.predictor if result and result.fit.drawable else None
        if predictor and not self._document.in_gesture:  # It must not change under the hand.
            self._reach = _reach(predictor.values)
        share = min(max(scene.threshold / self._reach, -1.0), 1.0)
        self.slider.display(round(share * _NOTCHES))
        self.field.display(scene.threshold)
        self.reset.setEnabled(scene.threshold != 0)
        positive = class_label(scene.classes[-1].name)
        self.rule.setText(
            f"The scores and dots are for answering “{positive}” where f > {show(scene.threshold)}."
        )

    def _setting(self, threshold: float) -> Edit:
        return lambda scene: with_threshold(scene, threshold)

    def _choose(self, threshold: float) -> None:
        with_threshold(self._document.shown, threshold)  # The field shows a refusal beside itself.
        self._document.edit(_TITLE, self._setting(threshold))

    def _reset(self) -> None:
        self.slider.setFocus()  # The button is about to be disabled.
        self._choose(0.0)

    def _slid(self, notch: int) -> None:
        setting = self._setting(notch * self._reach / _NOTCHES)
        if self.slider.isSliderDown():
            self._document.apply(setting, _TITLE)
        else:
            self._document.repeat(_TITLE, setting)
