"""A pane's calibration, which is kept for as long as its model stays the same."""

import threading
from dataclasses import replace
from importlib import import_module

from svmviz.analysis.fit import Fit
from svmviz.analysis.scoring.probability import calibrated
from svmviz.svm import interrupts

_POLL = 0.005  # seconds between two looks for a newer request


def _import_scikit_learn() -> None:
    """It takes a second, so it runs on a thread of its own, and a drag need not wait for it."""
    thread = threading.Thread(target=import_module, args=["sklearn.linear_model"], daemon=True)
    thread.start()
    while thread.is_alive():
        interrupts.check()
        thread.join(_POLL)


class LatestCalibration:
    def __init__(self) -> None:
        self._fit: Fit | None = None  # with a calibration, or with the reason why it has none

    def belongs_to(self, fit: Fit) -> bool:
        return self._fit is not None and self._fit.model is fit.model

    def work_out(self, fit: Fit) -> None:
        _import_scikit_learn()
        self._fit = calibrated(fit)

    def shown_with(self, fit: Fit, wanted: bool) -> Fit:
        """The fit with the calibration if that is wanted and is its model's, and else without."""
        calibration, refusal = None, ""
        if wanted and self._fit and self.belongs_to(fit):
            calibration, refusal = self._fit.calibration, self._fit.calibration_refusal
        if fit.calibration is calibration and fit.calibration_refusal == refusal:
            return fit
        return replace(fit, calibration=calibration, calibration_refusal=refusal)
