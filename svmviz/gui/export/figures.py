"""The plane, Compare or 3-D as a figure, painted without any widget and so on any thread."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPaintDevice, QPainter

from svmviz.analysis.picture.margin import MarginView, margin_view
from svmviz.analysis.records import Cursor, Frame, Role
from svmviz.analysis.requests import Request
from svmviz.analysis.scoring.captions import caption, describe_settings
from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.formats.exports.figure_options import FigureOptions, Page
from svmviz.gui.common import page_files
from svmviz.gui.common.theme import Look
from svmviz.gui.document import NO_IDS
from svmviz.gui.export.grey import GreyPainter
from svmviz.gui.plot import arrangement, axes, legend
from svmviz.gui.plot.layers import overlays
from svmviz.gui.plot.layers.markers import Crowding
from svmviz.gui.plot.picture import Picture, shared_raised_role
from svmviz.gui.plot.viewport import Viewport, frame_around, view_around
from svmviz.gui.view3d.painter import Painter3D
from svmviz.gui.view3d.projection import opening_camera
from svmviz.gui.view3d.view import maker
from svmviz.scene.projection import overlays_shown, shows_margin
from svmviz.scene.scene import Scene
from svmviz.scene.settings import panes
from svmviz.scene.view_state import Region, ViewState, line_across

if TYPE_CHECKING:
    from svmviz.analysis.explain.stepping import StepReport
    from svmviz.analysis.fit import Fit

# Lengths are in the page's units.
_MARGIN = 6  # around each plot and each row of text
_LEAST_PLOT = 60  # A smaller plot would be all axes.
_DRAFT_SIDE = 16
_MOST_SAMPLES_PER_UNIT = 3.0  # of f. The tint is smooth, so more would only take longer.
_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_THUMBNAIL_SCALE = 0.4


@dataclass(frozen=True, eq=False)
class FigureContent:
    """What a figure shows."""

    scene: Scene
    look: Look
    view: ViewState = field(default_factory=ViewState)
    selection: Ints = field(default_factory=lambda: NO_IDS)
    fits: dict[int, "Fit"] = field(default_factory=dict)  # by pane; the others are trained here
    # By pane, the last margin view. An animation's frames share it, which keeps them steady.
    margins: dict[int, MarginView | None] = field(default_factory=dict)
    regions: dict[int, Region] = field(default_factory=dict)  # of those views
    steps: "StepReport | None" = None
    cursor: Cursor | None = None
    title: str = ""  # over a frame of an animation
    options: FigureOptions = field(default_factory=FigureOptions)

    def fit(self, pane: int) -> "Fit":
        from svmviz.analysis.fit import fit_scene

        if pane not in self.fits:
            self.fits[pane] = fit_scene(panes.shown_in(self.scene, self.view, pane))
        self.fits[pane] = self.fits[pane].focused(self.view.pair)
        return self.fits[pane]

    def margin(self, pane: int) -> MarginView | None:
        if not shows_margin(self.scene, self.view):
            return None
        self.margins[pane] = margin_view(self.fit(pane), self.margins.get(pane))
        return self.margins[pane]


class _Sheet:
    """The room that is left on a page. Rows of text are taken from its top and bottom."""

    def __init__(self, painter: QPainter, area: QRectF, look: Look) -> None:
        self.painter, self.area, self.look = painter, area, look

    def take(self, height: float, top: bool = False) -> QRectF:
        row = QRectF(self.area)
        if top:
            row.setHeight(height)
            self.area.setTop(row.bottom())
        else:
            row.setTop(row.bottom() - height)
            self.area.setBottom(row.top())
        return row

    def height_of(self, text: str, font: QFont) -> float:
        if not text:
            return 0.0
        return QFontMetricsF(font).boundingRect(self.area, _WRAPPED, text).height() + _MARGIN

    def write(
        self, text: str, font: QFont, colour: str, top: bool = False, height: float = 0.0
    ) -> None:
        """In a row that is as high as the text needs, or as `height` if that is more."""
        row = self.take(max(height, self.height_of(text, font)), top)
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(row, _WRAPPED, text)

    def check_room(self) -> None:
        if min(self.area.width(), self.area.height()) < _LEAST_PLOT:
            raise InputError(
                "The text leaves no room for the plot. "
                "Choose a larger size or a smaller font, or leave out the legend."
            )


def _fitted_region(content: FigureContent, pane: int) -> Region:
    margin = content.margin(pane)
    if margin is None:
        return view_around(content.scene)
    content.regions[pane] = margin.region(content.regions.get(pane))
    return content.regions[pane]


def _region(content: FigureContent, pane: int = 0) -> Region:
    region, options = content.view.region or _fitted_region(content, pane), content.options
    return *(options.x_limits or region[:2]), *(options.y_limits or region[2:])


def _equal_axes(content: FigureContent) -> bool:
    """Limits are kept exactly, which equal axes could not do."""
    if shows_margin(content.scene, content.view):
        return False
    return content.view.equal_axes and not (content.options.x_limits or content.options.y_limits)


def _labels(options: FigureOptions, own: Sequence[str]) -> tuple[str, str]:
    across = own[0] if options.x_label is None else options.x_label
    up = own[1] if options.y_label is None else options.y_label
    return across, up


def _picture(content: FigureContent, pane: int, frame: Frame, samples_per_unit: float) -> Picture:
    from svmviz.analysis.live import finished
    from svmviz.analysis.scoring.probability import calibrated

    fit, active = content.fit(pane), overlays_shown(content.scene, content.view, pane)
    if "probability" in active and not content.steps:
        fit = content.fits[pane] = calibrated(fit)
    if content.options.legend is not None:
        active = active - {"no-legend"} if content.options.legend else active | {"no-legend"}
    width, height = round(frame.width * samples_per_unit), round(frame.height * samples_per_unit)
    request = Request(
        fit.scene,
        replace(frame, width=max(2, width), height=max(2, height)),
        content.look.paper,
        content.view.pair,
        "band" in active,
        extras=overlays.needs(active, frame, content.selection),
        margin=shows_margin(content.scene, content.view),
        resample="resampled" in active,
    )
    steps = content.steps if pane == 0 else None
    result = finished(fit, request, steps=steps, earlier=content.margin(pane))
    line = np.array(content.view.line or line_across(_region(content)))
    return Picture(fit.scene, content.look, result, active, line=line, wants_margin=request.margin)


def _problem(picture: Picture) -> str:
    """A mere hint is left to the legend."""
    notice = picture.notice
    return notice.text if notice and not notice.hint else ""


def _pane_titles(pictures: list[Picture], font: QFont, width: float) -> list[str]:
    titles = [caption(each.scene, each.summary) for each in pictures]
    lines = "\n".join(titles).split("\n")
    if max(map(QFontMetricsF(font).horizontalAdvance, lines)) <= width:
        return titles
    return [caption(each.scene, each.summary, brief=True) for each in pictures]


def _paint_pane(
    sheet: _Sheet, content: FigureContent, pane: int, samples_per_unit: float, raised_limit: Role
) -> Crowding:
    """Returns how the points were drawn, which the legend must know."""
    painter, look, scene = sheet.painter, content.look, content.fit(pane).scene
    margin = content.margin(pane)
    if margin:
        scene = margin.placed(scene)
    sheet.check_room()
    area = sheet.area.toRect()
    titles = _labels(content.options, scene.axes)
    layout = axes.lay_out(area, _region(content, pane), scene, look, _equal_axes(content), titles)
    picture = _picture(content, pane, layout.port.frame, samples_per_unit)
    picture.raised_limit = raised_limit
    painter.save()
    painter.translate(layout.corner)
    painter.setClipRect(layout.port.rect)
    picture.paint(painter, layout.port, exact=True)
    painter.restore()
    axes.paint_axes(painter, layout, scene, look, titles)
    return picture.crowding(layout.port)


def _paint_planes(sheet: _Sheet, content: FigureContent, samples_per_unit: float) -> None:
    painter, look = sheet.painter, content.look
    order = panes.on_show(content.scene, content.view)
    # The text decides the room for the plots, so it is read from tiny pictures first.
    tiny = Frame(*_region(content), _DRAFT_SIDE, _DRAFT_SIDE)
    drafts = [_picture(content, pane, tiny, 1.0) for pane in order]
    raised_limit = shared_raised_role(drafts)
    for draft in drafts:
        draft.raised_limit = raised_limit
    legend_row = sheet.take(legend.height(legend.entries(*drafts), sheet.area.width(), look))

    shape = arrangement.data_shape(content.scene, _equal_axes(content))
    boxes = arrangement.pane_boxes(sheet.area.toRect(), len(order), shape, look.scale)
    parts = [_Sheet(painter, QRectF(box).adjusted(0, 0, -_MARGIN, 0), look) for box in boxes]
    font, first = look.font(12), parts[0]
    titles = _pane_titles(drafts, font, first.area.width()) if len(order) > 1 else [""]
    problems = [_problem(draft) for draft in drafts]
    # Every pane keeps the same room for text, so that all get the same ticks.
    title_height = max(first.height_of(text, font) for text in titles)
    problem_height = max(first.height_of(text, font) for text in problems)
    is_dense = False
    for part, pane, title, problem in zip(parts, order, titles, problems, strict=True):
        part.write(title, font, look.ink, top=True, height=title_height)
        part.write(problem, font, look.warn, height=problem_height)
        is_dense |= _paint_pane(part, content, pane, samples_per_unit, raised_limit).dense
    legend.paint(painter, legend_row, legend.entries(*drafts, dense=is_dense), look)


def _paint_3d(sheet: _Sheet, content: FigureContent) -> None:
    fit, look, options = content.fit(0), content.look, content.options
    if options.x_limits or options.y_limits:
        raise InputError("A 3-D view shows all the points, so it takes no limits.")
    geometry = maker(content.view.view, content.view.feature_map)(fit)
    if content.view.hides_answer:
        geometry = geometry.without_answer()
    if geometry.mesh is None and not content.title:
        raise InputError(f"There is no 3-D view to draw. {geometry.caption}")
    if geometry.axes:
        across, up, height = geometry.axes
        names = _labels(options, (across.name, up.name))
        renamed = across._replace(name=names[0]), up._replace(name=names[1]), height
        floor = renamed[:2] if geometry.flat_axes == (across, up) else geometry.flat_axes
        geometry = replace(geometry, axes=renamed, flat_axes=floor)
    if options.legend is not False:  # In 3-D, this sentence is the legend.
        sheet.write(geometry.caption, look.font(12), look.muted)
    sheet.check_room()
    camera = content.view.camera or opening_camera(geometry)
    sheet.painter.setClipRect(sheet.area)
    on_card = replace(look, paper=look.card)
    Painter3D(sheet.painter, sheet.area, camera, on_card, exact=True).paint(geometry, fit.scene)


def _settings_caption(content: FigureContent) -> str:
    scenes = [content.fit(pane).scene for pane in panes.on_show(content.scene, content.view)]
    models = []
    for scene in scenes:
        balanced = scene.balanced and scene.settings.kind.takes_weights
        parts = [scene.settings.kind.short_title, describe_settings(scene)]
        models.append(", ".join(filter(None, [*parts, "balanced classes" if balanced else ""])))
    return "; ".join(models)


def paint(content: FigureContent, page: Page, device: QPaintDevice, scale: float) -> None:
    area, look, options = QRectF(0, 0, *page.units), content.look, content.options
    with (GreyPainter if options.grey else QPainter)(device) as painter:
        painter.scale(scale, scale)
        painter.fillRect(area.adjusted(0, 0, 2, 2), QColor(look.card))
        sheet = _Sheet(painter, area.adjusted(_MARGIN / 2, _MARGIN, -_MARGIN / 2, 0), look)
        sheet.write(options.title, look.font(14, bold=True), look.ink, top=True)
        sheet.write(content.title, look.font(13), look.ink, top=True)
        if options.caption:
            sheet.write(_settings_caption(content), look.font(12), look.ink)
        if content.view.is_3d:
            _paint_3d(sheet, content)
        else:
            _paint_planes(sheet, content, min(page.pixels_per_unit, _MOST_SAMPLES_PER_UNIT))


def image(content: FigureContent, page: Page) -> QImage:
    return page_files.image(page, partial(paint, content, page))


def _blank(size: tuple[int, int], ratio: float) -> QImage:
    made = QImage(*size, QImage.Format.Format_RGB32)
    made.setDevicePixelRatio(ratio)
    return made


def thumbnail(scene: Scene, look: Look, size: QSize, ratio: float) -> QImage:
    from svmviz.analysis.fit import fit_scene
    from svmviz.analysis.live import finished

    small = replace(look, scale=_THUMBNAIL_SCALE, least_font=1)
    made = _blank((round(2 * size.width() * ratio), round(2 * size.height() * ratio)), 2 * ratio)
    port = Viewport(frame_around(view_around(scene), scene, size.width(), size.height()))
    result = finished(fit_scene(scene), Request(scene, port.frame, look.paper))
    with QPainter(made) as painter:
        Picture(scene, small, result, frozenset({"no-legend"})).paint(painter, port, exact=True)
    return made
