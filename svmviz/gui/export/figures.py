"""The plane, Compare or 3-D as a figure, painted without any widget and so on any thread."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter

from svmviz.analysis.requests import Cursor, Request
from svmviz.analysis.scoring.captions import caption
from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import elided
from svmviz.gui.document import NO_IDS
from svmviz.gui.plot import legend, overlays
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.viewport import Viewport, frame_around, ticks, view_around
from svmviz.gui.view3d.painter import Painter3D
from svmviz.gui.view3d.view import maker
from svmviz.scene.scene import Scene
from svmviz.scene.settings import panes
from svmviz.scene.view_state import ViewState, line_across

if TYPE_CHECKING:
    from svmviz.analysis.explain.stepping import StepReport
    from svmviz.analysis.fit import Fit

_AREA = 900 * 675  # Type and lines keep their size relative to a figure of this many pixels.
_MOST_OUTLINES = 3000  # points that a raster figure draws one by one


@dataclass(frozen=True, eq=False)
class FigureContent:
    """What a figure shows."""

    scene: Scene
    look: Look
    view: ViewState = field(default_factory=ViewState)
    selection: Ints = field(default_factory=lambda: NO_IDS)
    fits: dict[int, "Fit"] = field(default_factory=dict)  # by pane; the others are trained here
    steps: "StepReport | None" = None
    cursor: Cursor | None = None
    title: str = ""  # over a frame of an animation

    def fit(self, pane: int) -> "Fit":
        from svmviz.analysis.fit import fit_scene

        if pane not in self.fits:
            self.fits[pane] = fit_scene(panes.scene_of(self.scene, pane))
        return self.fits[pane].focused(self.view.pair)


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(box, align | Qt.TextFlag.TextDontClip, text)


def _paint_axes(painter: QPainter, port: Viewport, scene: Scene, look: Look, left: float) -> None:
    frame = port.frame
    painter.setFont(look.font(11))
    for value, text in ticks(frame.left, frame.right, frame.width / look.scale):
        if 8 < (x := (value - frame.left) * port.zoom[0]) < frame.width - 4 * len(text):
            _write(painter, QRectF(x, frame.height + 11 * look.scale, 0, 0), text, look.muted)
    for value, text in ticks(frame.bottom, frame.top, frame.height / look.scale):
        if 6 < (y := (value - frame.top) * port.zoom[1]) < frame.height - 2:
            _write(
                painter,
                QRectF(-5, y, 0, 0),
                text,
                look.muted,
                Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
            )
    painter.setFont(look.font(12))
    _write(
        painter,
        QRectF(0, frame.height + 30 * look.scale, frame.width, 0),
        elided(scene.axes[0], painter.font(), frame.width),
        look.muted,
    )
    painter.rotate(-90)
    _write(
        painter,
        QRectF(-frame.height, 12 * look.scale - left, frame.height, 0),
        elided(scene.axes[1], painter.font(), frame.height),
        look.muted,
    )
    painter.rotate(90)
    painter.setPen(QColor(look.line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(port.rect)


def _paint_plane(
    painter: QPainter, area: QRectF, content: FigureContent, pane: int, vector: bool
) -> None:
    from svmviz.analysis.live import finished

    fit, look, ratio = content.fit(pane), content.look, painter.device().devicePixelRatioF()
    scene, region = fit.scene, content.view.region or view_around(fit.scene)
    named, titled = 18 * any(scene.axes), content.view.view == "compare"
    digits = max(len(text) for _, text in ticks(*region[2:], 400 / look.scale))
    left = round((18 + 7 * digits + named) * look.scale)
    top = round(40 * look.scale) if titled else 8
    inner = area.adjusted(left, top, -10, -(24 + named) * look.scale).toRect()
    port = Viewport(frame_around(region, scene, max(inner.width(), 8), max(inner.height(), 8)))
    fine = replace(
        port.frame, width=round(port.frame.width * ratio), height=round(port.frame.height * ratio)
    )
    active = content.view.overlays_in(pane)
    request = Request(
        scene,
        fine,
        look.paper,
        content.view.pair,
        "band" in active,
        extras=overlays.needs(active, port.frame, content.selection),
    )
    result = finished(fit, request, steps=content.steps if pane == 0 else None)
    corner = int(legend.points_hidden(port.rect, port.pixels(scene.xy), look).argmin())
    picture = Picture(
        scene,
        look,
        result,
        active,
        line=np.array(content.view.line or line_across(region)),
        corner=corner,
    )
    painter.save()
    painter.translate(inner.topLeft())
    if titled:
        painter.setFont(look.font(12))
        _write(
            painter, QRectF(0, -top, inner.width(), top), caption(scene, picture.summary), look.ink
        )
    painter.save()
    painter.setClipRect(port.rect)
    picture.paint(painter, port, vector or len(scene.points) <= _MOST_OUTLINES)
    if result.notice and not result.notice.hint:
        overlays.paint_tag(
            painter,
            port.rect.bottomLeft() * 0.5 + port.rect.bottomRight() * 0.5,
            result.notice.text.replace(". ", ".\n").replace(", so", ",\nso"),
            look,
            look.warn,
            port.rect,
        )
    painter.restore()
    _paint_axes(painter, port, scene, look, left)
    painter.restore()


def paint(device: QPaintDevice, size: QSizeF, content: FigureContent, vector: bool) -> None:
    area, look = QRectF(0, 0, size.width(), size.height()), content.look
    with QPainter(device) as painter:
        painter.fillRect(area.adjusted(0, 0, 2, 2), QColor(look.card))
        painter.setFont(look.font(13))
        if content.title:
            _write(painter, QRectF(0, 6, area.width(), 22 * look.scale), content.title, look.ink)
            area.setTop(22 * look.scale)
        if content.view.is_3d:
            fit = content.fit(0)
            view3d = maker(content.view.view, content.view.feature_map)(fit)
            if view3d.mesh is None and not content.title:
                raise InputError(f"There is no 3-D view to draw. {view3d.caption}")
            foot = 46 * look.scale
            Painter3D(
                painter, area.adjusted(0, 0, 0, -foot), content.view.camera, look, exact=True
            ).paint(view3d, fit.scene)
            painter.setPen(QColor(look.muted))
            painter.drawText(
                QRectF(16, area.bottom() - foot, area.width() - 32, foot),
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                view3d.caption,
            )
            return
        order = panes.on_show(content.scene, content.view)
        count = len(order)
        columns = panes.columns_for(count)
        width, height = area.width() / columns, area.height() * columns / count
        for place, pane in enumerate(order):
            _paint_plane(
                painter,
                QRectF(
                    place % columns * width, area.top() + place // columns * height, width, height
                ),
                content,
                pane,
                vector,
            )


def logical_size(size: tuple[int, int], area: float = _AREA) -> QSizeF:
    return QSizeF(*size) * math.sqrt(area / (size[0] * size[1]))


def _blank(size: tuple[int, int], ratio: float) -> QImage:
    made = QImage(*size, QImage.Format.Format_RGB32)
    made.setDevicePixelRatio(ratio)
    return made


def image(content: FigureContent, size: tuple[int, int]) -> QImage:
    logical = logical_size(size, min(_AREA, max(size[0] * size[1], _AREA / 2)))
    made = _blank(size, size[0] / logical.width())
    paint(made, logical, content, vector=False)
    made.setDevicePixelRatio(1)
    return made


def thumbnail(scene: Scene, look: Look, size: QSize, ratio: float) -> QImage:
    from svmviz.analysis.fit import fit_scene
    from svmviz.analysis.live import finished

    small = replace(look, scale=0.4)
    made = _blank((round(2 * size.width() * ratio), round(2 * size.height() * ratio)), 2 * ratio)
    port = Viewport(frame_around(view_around(scene), scene, size.width(), size.height()))
    result = finished(fit_scene(scene), Request(scene, port.frame, look.paper))
    with QPainter(made) as painter:
        Picture(scene, small, result, frozenset({"no-legend"})).paint(painter, port, exact=True)
    return made
