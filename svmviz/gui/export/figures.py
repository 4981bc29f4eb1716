"""The plane, Compare or 3-D as a figure, painted without any widget and so on any thread."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter

from svmviz.analysis.records import Cursor
from svmviz.analysis.requests import Request
from svmviz.analysis.scoring.captions import caption
from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.gui.common.theme import Look
from svmviz.gui.document import NO_IDS
from svmviz.gui.plot import axes, legend, overlays
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.viewport import Viewport, frame_around, view_around
from svmviz.gui.view3d.painter import Painter3D
from svmviz.gui.view3d.projection import opening_camera
from svmviz.gui.view3d.view import maker
from svmviz.scene.scene import Scene
from svmviz.scene.settings import panes
from svmviz.scene.view_state import ViewState, line_across

if TYPE_CHECKING:
    from svmviz.analysis.explain.stepping import StepReport
    from svmviz.analysis.fit import Fit

_AREA = 900 * 675  # Type and lines keep their size relative to a figure of this many pixels.
_MOST_OUTLINES = 3000  # points that a raster figure draws one by one
_MARGIN = 8  # pixels around each plot
_TITLE_ROW, _CAPTION_ROW, _CAPTION_3D_ROW = 22, 40, 46  # heights: one line of text, two and three
_THUMBNAIL_SCALE = 0.4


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
            self.fits[pane] = fit_scene(panes.shown_in(self.scene, self.view, pane))
        return self.fits[pane].focused(self.view.pair)


def _write_title(painter: QPainter, box: QRectF, text: str, look: Look) -> None:
    painter.setPen(QColor(look.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)


def _paint_plane(
    painter: QPainter, area: QRectF, content: FigureContent, pane: int, vector: bool
) -> None:
    from svmviz.analysis.live import finished

    fit, look, ratio = content.fit(pane), content.look, painter.device().devicePixelRatioF()
    scene, region = fit.scene, content.view.region or view_around(fit.scene)
    titled = content.view.view == "compare"
    top = round(_CAPTION_ROW * look.scale) if titled else _MARGIN
    foot = 2 * _TITLE_ROW * look.scale  # for the legend
    layout = axes.lay_out(
        area.adjusted(_MARGIN, top, -_MARGIN, -foot).toRect(),
        region,
        scene,
        look,
        content.view.equal_axes,
    )
    port = layout.port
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
    picture = Picture(
        scene,
        look,
        result,
        active,
        line=np.array(content.view.line or line_across(region)),
    )
    painter.save()
    painter.translate(layout.corner)
    if titled:
        painter.setFont(look.font(12))
        _write_title(
            painter, QRectF(0, -top, port.frame.width, top), caption(scene, picture.summary), look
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
    painter.restore()
    axes.paint_axes(painter, layout, scene, look)
    legend.paint(
        painter, area.adjusted(0, area.height() - foot, 0, 0), legend.entries(picture), look
    )


def paint(device: QPaintDevice, size: QSizeF, content: FigureContent, vector: bool) -> None:
    area, look = QRectF(0, 0, size.width(), size.height()), content.look
    with QPainter(device) as painter:
        painter.fillRect(area.adjusted(0, 0, 2, 2), QColor(look.card))
        painter.setFont(look.font(13))
        if content.title:
            _write_title(
                painter, QRectF(0, 6, area.width(), _TITLE_ROW * look.scale), content.title, look
            )
            area.setTop(_TITLE_ROW * look.scale)
        if content.view.is_3d:
            fit = content.fit(0)
            view3d = maker(content.view.view, content.view.feature_map)(fit)
            if view3d.mesh is None and not content.title:
                raise InputError(f"There is no 3-D view to draw. {view3d.caption}")
            foot = _CAPTION_3D_ROW * look.scale
            camera = content.view.camera or opening_camera(view3d)
            Painter3D(painter, area.adjusted(0, 0, 0, -foot), camera, look, exact=True).paint(
                view3d, fit.scene
            )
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

    small = replace(look, scale=_THUMBNAIL_SCALE)
    made = _blank((round(2 * size.width() * ratio), round(2 * size.height() * ratio)), 2 * ratio)
    port = Viewport(frame_around(view_around(scene), scene, size.width(), size.height()))
    result = finished(fit_scene(scene), Request(scene, port.frame, look.paper))
    with QPainter(made) as painter:
        Picture(scene, small, result, frozenset({"no-legend"})).paint(painter, port, exact=True)
    return made
