"""Choosing a table's features, beside how much each matters. It heads the Data tab."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu, QWidget

from svmviz.analysis.features import Importance, Pair, best_pairs, importance
from svmviz.analysis.fit import Fit
from svmviz.analysis.requests import Result
from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.widgets import (
    STRETCH,
    button,
    check_box,
    column,
    label,
    literal,
    row,
    shrinkable,
)
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.data.feature_list import FeatureList, FeatureModel
from svmviz.scene.inputs.columns import Choice
from svmviz.scene.scene import Scene
from svmviz.scene.table import choice_with, offered_axes, offered_features, with_axes, with_choice
from svmviz.svm import interrupts

_REST_MS = 250  # The bars wait for a pause in a drag, so that they do not slow it.
_LINES_SHOWN = 7  # The rest scroll, so that the rows below keep their room.


class Features(QWidget):
    def __init__(self, area: PlotArea, runner: JobRunner) -> None:
        super().__init__(area)  # Without a parent, showing it would open a window.
        self.area, self.document = area, area.document
        self._choosing = LatestJob(runner)
        self._weighing = LatestJob(runner)
        self._pairing = LatestJob(runner)
        self._weighed: Fit | None = None
        self._listed: object = None
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._weigh)
        self.model = FeatureModel()
        self.model.toggled.connect(self._toggle)
        self.list = FeatureList(self.model)
        self.method = shrinkable(label(role="hint"))
        self.fill = check_box(
            "Fill gaps",
            "Give a missing value the training rows' median, or their commonest word",
            lambda on: self._choose("Fill gaps", replace(self.document.scene.choice, fill=on)),
        )
        self.pairs = button(
            "Best pairs", "The pairs of columns that separate best", self._find_pairs, "small"
        )
        self.pair_menu = QMenu(self)
        heading = row(label("FEATURES", "title"), self.method, STRETCH, self.fill, self.pairs)
        heading.setStretchFactor(self.method, 100)
        self.setLayout(column(heading, self.list, gap=3, margins=(10, 4, 0, 6)))
        self.document.changed.connect(self._follow_scene)
        self._follow_scene()

    def _follow_scene(self) -> None:
        scene = self.document.scene
        has_gaps = scene.choice.fill or len(scene.set_aside) > 0
        self.setVisible(scene.is_wide or has_gaps)
        if self.isHidden():
            return
        listed = scene.columns, scene.encoding, scene.settings.regresses
        if listed != self._listed:
            self._listed = listed
            self._list(scene)
        self.fill.setVisible(has_gaps)
        self.fill.setChecked(scene.choice.fill)
        self.pairs.setVisible(scene.settings.classifies and len(offered_axes(scene, 0)) > 2)

    def _list(self, scene: Scene) -> None:
        offered = offered_features(scene)
        if scene.column_names != self.model.names or set(offered) != set(self.model.order):
            self.model.offer(offered, scene.column_names)
            self.model.shares = {}
        self.model.checked = frozenset(scene.input_columns)
        self.model.redraw()
        self.apply_look()

    def apply_look(self) -> None:
        self.list.apply_look(self.area.theme.tab_look)
        lines = min(_LINES_SHOWN, len(self.model.order))
        self.list.setFixedHeight(lines * max(self.list.sizeHintForRow(0), 0) + 2)

    def _toggle(self, place: int, wanted: bool) -> None:
        checked = self.model.checked | {place} if wanted else self.model.checked - {place}
        self.model.checked = checked
        self.model.redraw()
        self._choose("Change features", choice_with(self.document.scene, sorted(checked)))

    def _choose(self, name: str, choice: Choice) -> None:
        """Principal components can take seconds."""
        scene = self.document.scene

        def done(changed: Scene) -> None:
            if self.document.scene is scene:
                self.document.edit(name, lambda _: changed)
            elif self.document.scene.columns is scene.columns:
                self.document.edit(name, partial(with_choice, choice=choice))
            self._list_again()

        self._choosing.start(partial(with_choice, scene, choice), done, self._refuse)

    def _list_again(self) -> None:
        self._listed = None
        self._follow_scene()

    def _refuse(self, error: InputError) -> None:
        self.document.messages.refuse(error)
        self._list_again()

    def display(self, result: Result) -> None:
        fit = result.fit
        is_new = self._weighed is None or fit.shown != self._weighed.shown
        if self.isHidden() or result.phase != "done" or not is_new:
            return
        self._weighed = fit
        self._rest.start()

    def _weigh(self) -> None:
        fit = self._weighed
        if fit is None:
            return

        def job() -> Importance | None:
            with interrupts.stop_when(lambda: self._weighed is not fit):
                return importance(fit)
            return None

        self._weighing.start(job, partial(self._show_importance, fit.scene), self._refuse)

    def stop(self) -> None:
        self._weighed = None

    def forget_importance(self) -> None:
        """The bars come from the model, and so does the order of the list."""
        self.stop()
        self._weighing.drop()
        self.method.clear()
        self.model.shares = {}
        self.model.offer(sorted(self.model.order), self.model.names)

    def _show_importance(self, scene: Scene, found: Importance | None) -> None:
        if found is None or scene.encoding != self.document.scene.encoding:
            return
        largest = max(found.by_column.values()) or 1.0
        shares = {place: value / largest for place, value in found.by_column.items()}
        self.model.shares = shares
        self.method.setText(found.method)
        self.model.redraw()
        if not (self.list.underMouse() or self.list.hasFocus()):  # A box must not move away.
            order = sorted(self.model.order, key=lambda place: -shares.get(place, -1.0))
            self.model.offer(order, self.model.names)

    def _find_pairs(self) -> None:
        scene = self.document.scene
        job = partial(best_pairs, scene, offered_axes(scene, 0))
        self._pairing.start(job, partial(self._offer_pairs, scene), self._refuse)

    def _offer_pairs(self, scene: Scene, pairs: list[Pair]) -> None:
        if scene.columns is not self.document.scene.columns:
            return
        menu = self.pair_menu
        menu.clear()
        title = "Training accuracy of the five nearest neighbours"
        menu.addAction(title if pairs else "Too few rows or columns of numbers").setEnabled(False)
        for pair in pairs:
            names = " and ".join(scene.column_names[place] for place in pair.columns)
            action = menu.addAction(f"{literal(names)}\t{pair.score:.0%}")
            action.triggered.connect(lambda _=False, pair=pair: self._draw(pair))
        menu.popup(self.pairs.mapToGlobal(self.pairs.rect().bottomLeft()))

    def _draw(self, pair: Pair) -> None:
        self.document.edit("Change columns", partial(with_axes, drawn=pair.columns))
        self.document.change_view(projection="slice")
        self.document.show_region(None)
