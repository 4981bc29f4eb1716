"""The strip above the plot: the data's generator or its columns, and the panes."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from svmviz.gui.document import Edit
from svmviz.gui.stage import Stage
from svmviz.gui.widgets import Choice, NumberField, Slider, button, holder, label, row, yielding
from svmviz.scene import configure, datasets, edits, panes
from svmviz.scene.projection import projected
from svmviz.scene.scene import Pick

_SHARES = {0.0: "No test set"} | {
    share: f"Test on {share:.0%}" for share in (0.1, 0.2, 0.25, 0.3, 0.4, 0.5)
}


class DataBar(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.stage, self.document = stage, stage.document
        self._shown: object = None
        self.complaint = label(role="error")
        self.count = NumberField(
            "Points",
            "How many points to generate, all classes together",
            partial(self._typed, "count"),
            self.complaint,
            6,
            whole=True,
        )
        self.noise = NumberField(
            "Noise",
            "The standard deviation of the noise",
            partial(self._typed, "noise"),
            self.complaint,
            4,
        )
        self.seed = NumberField(
            "Seed",
            "The same seed gives the same points",
            partial(self._typed, "seed"),
            self.complaint,
            4,
            whole=True,
        )
        self.noise_slider = Slider("Noise slider", "The standard deviation of the noise")
        self.noise_slider.setFixedWidth(90)
        self.noise_slider.setRange(0, 200)
        self.noise_slider.sliderPressed.connect(lambda: self.document.begin("Change noise"))
        self.noise_slider.sliderReleased.connect(self.document.end)
        self.noise_slider.valueChanged.connect(self._slid)
        self.resample = button(
            "New sample", "Draw new points with the next seed", self._next_seed, "small"
        )
        self.generator = holder(
            row(
                label("Points", "muted"),
                self.count,
                4,
                label("Noise", "muted"),
                self.noise_slider,
                self.noise,
                4,
                label("Seed", "muted"),
                self.seed,
                self.resample,
            )
        )

        self.columns = [
            Choice(
                f"{axis} column",
                f"The column on the {axis} axis. The points are made anew from the data",
                role="small",
            )
            for axis in "xy"
        ]
        for axis, choice in enumerate(self.columns):
            choice.setMaximumWidth(170)
            choice.chosen.connect(partial(self._repick, axis))
        self.picker = holder(
            row(label("x", "muted"), self.columns[0], label("y", "muted"), self.columns[1])
        )
        self.note = yielding(label(role="hint", wrap=True))
        self.share = Choice(
            "Test share",
            "Hold out a share of each class. Those points are hollow, and never trained on",
            role="small",
        )
        self.share.chosen.connect(self._split)
        self.presets = button("Panes", "Choose what to compare", role="menu")
        self.presets.setStyleSheet("padding-top: 2px; padding-bottom: 2px")
        self.presets.setMenu(self._pane_menu())
        self.clear = button(
            "Clear", "Remove every point", lambda: self.document.edit("Clear", edits.clear), "small"
        )
        self.setLayout(
            row(
                self.generator,
                self.picker,
                self.complaint,
                self.note,
                self.presets,
                self.share,
                self.clear,
                gap=8,
                margins=(12, 0, 8, 6),
                grow=3,
            )
        )
        self.document.changed.connect(self.refresh)
        stage.rearranged.connect(self.refresh)
        self.refresh()

    def _pane_menu(self) -> QMenu:
        menu = QMenu(self)
        for name in panes.PRESETS:
            menu.addAction(name, partial(self._repane, partial(panes.preset, name=name)))
        menu.addSeparator()
        self._add_pane = menu.addAction(
            "Add a pane",
            lambda: self._repane(
                lambda scene: panes.with_panes(
                    scene, (*panes.all_settings(scene), self.document.shown.settings)
                )
            ),
        )
        menu.addAction("Remove this pane", self._remove_pane)
        return menu

    def _repane(self, edit: Edit) -> None:
        self.stage.activate(0)
        self.document.edit("Change the panes", edit)
        self.stage.arrange()

    def _remove_pane(self) -> None:
        gone = self.document.pane
        self._repane(
            lambda scene: panes.with_panes(
                scene, tuple(s for k, s in enumerate(panes.all_settings(scene)) if k != gone)
            )
        )

    def _resampling(self, **changes: float) -> Edit:
        recipe = self.document.scene.recipe
        assert recipe
        recipe = replace(recipe, **changes)  # type: ignore[arg-type]
        datasets.check_recipe(recipe)
        return lambda scene: datasets.resampled(scene, recipe)

    def _typed(self, name: str, value: float) -> None:
        self.document.edit(
            "Generate points", self._resampling(**{name: value if name == "noise" else int(value)})
        )
        self.stage.show_region(None)

    def _slid(self, notch: int) -> None:
        edit = self._resampling(noise=notch / 100)
        if self.noise_slider.isSliderDown():
            self.document.apply(edit, "Change noise")
        else:
            self.document.repeat("Change noise", edit)

    def _next_seed(self) -> None:
        if recipe := self.document.scene.recipe:
            self.document.edit(
                "New sample", self._resampling(seed=(recipe.seed + 1) % datasets.MAX_SEED)
            )

    def _repick(self, axis: int, choice: int | str) -> None:
        features = self.document.scene.features
        assert features
        pick: Pick = "pca"
        if isinstance(choice, int):
            old = (0, 1) if features.pick == "pca" else features.pick
            other = old[axis] if old[1 - axis] == choice else old[1 - axis]
            pick = (other, choice) if axis else (choice, other)
        if pick != features.pick and self.document.edit(
            "Change columns", lambda scene: projected(scene, replace(features, pick=pick))
        ):
            self.stage.show_region(None)
        self._shown = None
        self.refresh()

    def _split(self, share: float) -> None:
        self.document.edit(
            "Change the test share",
            lambda scene: configure.with_split(scene, replace(scene.split, share=share)),
        )

    def refresh(self) -> None:
        scene = self.document.scene
        state = (
            scene.recipe,
            scene.features,
            scene.skipped,
            scene.scaling,
            scene.split,
            self.stage.mode,
            len(scene.rivals),
        )
        if state == self._shown:
            return
        self._shown, recipe, features = state, scene.recipe, scene.features
        self.generator.setVisible(recipe is not None and datasets.is_adjustable(recipe.name))
        if recipe:
            self.count.display(recipe.count)
            self.noise.display(recipe.noise)
            self.seed.display(recipe.seed)
            self.noise_slider.display(round(100 * recipe.noise))
        self.picker.setVisible(features is not None)
        notes = []
        if features:
            for axis, choice in enumerate(self.columns):
                choice.offer(
                    {"pca": f"Principal component {axis + 1}"}
                    | dict(enumerate(features.names[:500]))
                )
                choice.display("pca" if features.pick == "pca" else features.pick[axis])
            notes.append(f"Trained only on what is drawn, not on all {len(features.names)} columns")
        notes += [
            f"{scene.skipped:,} row{'s' * (scene.skipped > 1)} skipped for a missing value"
        ] * bool(scene.skipped)
        notes += ["Standardized"] * bool(scene.scaling)
        self.note.setText(". ".join(notes) + "." * bool(notes))
        self.share.offer(
            _SHARES
            | {
                scene.split.share: _SHARES.get(
                    scene.split.share, f"Test on {scene.split.share:.0%}"
                )
            }
        )
        self.share.display(scene.split.share)
        self.presets.setVisible(self.stage.mode == "Compare")
        self._add_pane.setEnabled(len(scene.rivals) + 1 < panes.MAX_PANES)
