"""The ξ beside each slack segment. The largest come first, and one without room is left out."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmviz.analysis.picture.geometry import Slacks
from svmviz.arrays import Floats
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.plot.viewport import Viewport, direction
from svmviz.numerals import show

_FONT = 11
_MOST_TRIED = 20  # More labels would bury the picture.
_PADDING = 2  # pixels around a label's text, and between it and its segment
_PLATE_OPACITY = 0.85
_SHARES = (
    0.5,
    0.75,
    0.25,
    1.0,
)  # along a segment from its point, where a label may stand beside it
_SAMPLES = np.linspace(0, 1, 9)[:, None, None]  # along each segment, which labels keep clear of


class SlackLabel(NamedTuple):
    text: str
    box: QRectF


def _spots(start: Floats, end: Floats, half: Floats, mark_radius: float) -> Floats:
    """Middles for a box of that half-size: beside the segment, or else beyond one of its ends."""
    along = direction(start, end)
    side = along[::-1] * (-1, 1)
    aside = side * (np.abs(side) @ half + _PADDING)
    ahead = along * (np.abs(along) @ half + _PADDING)
    beside = [start + share * (end - start) + way * aside for share in _SHARES for way in (1, -1)]
    return np.array([*beside, end + ahead, start - ahead - along * mark_radius])


def place(
    slacks: Slacks, viewport: Viewport, middles: Floats, radii: Floats, look: Look
) -> list[SlackLabel]:
    """Clear of each other, of the segments, and of the circles with those middles and radii."""
    metrics = QFontMetricsF(look.font(_FONT))
    segments = viewport.pixels(slacks.segments)
    corner = np.array([viewport.rect.width(), viewport.rect.height()])
    in_view = np.flatnonzero(((segments[:, 0] >= 0) & (segments[:, 0] <= corner)).all(axis=1))
    on_segments = segments[:, 0] + _SAMPLES * (segments[:, 1] - segments[:, 0])
    mark_radius = float(radii.max(initial=0.0))
    middles = np.vstack([middles, on_segments.reshape(-1, 2)])
    radii = np.append(radii, np.zeros(len(middles) - len(radii)))
    labels: list[SlackLabel] = []
    for k in in_view[np.argsort(-slacks.sizes[in_view])][:_MOST_TRIED]:
        text = f"ξ = {show(slacks.sizes[k], 3)}"
        half = np.array([metrics.horizontalAdvance(text) / 2 + _PADDING, metrics.height() / 2])
        spots = _spots(segments[k, 0], segments[k, 1], half, mark_radius)
        near = (np.abs(middles - spots[0]) <= np.ptp(spots, axis=0) + half + mark_radius).all(
            axis=1
        )
        outside = np.maximum(np.abs(spots[:, None] - middles[near]) - half, 0.0)
        is_clear = (np.linalg.norm(outside, axis=2) > radii[near]).all(axis=1)
        for spot in spots[is_clear]:
            box = QRectF(*(spot - half), *(2 * half))
            if viewport.rect.contains(box) and not any(box.intersects(o.box) for o in labels):
                labels.append(SlackLabel(text, box))
                break
    return labels


def paint(painter: QPainter, labels: list[SlackLabel], look: Look) -> None:
    painter.setFont(look.font(_FONT))
    painter.setBrush(faded(look.paper, _PLATE_OPACITY))
    for text, box in labels:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(QColor(look.bad))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
