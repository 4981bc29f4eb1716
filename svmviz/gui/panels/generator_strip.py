"""The count, noise and seed of a generated dataset."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmviz.gui.common.widgets import NumberField, Slider, button, label, row
from svmviz.gui.document import Edit
from svmviz.gui.plot_area import PlotArea
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Recipe


class GeneratorStrip(QWidget):
    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self.area, self.document = area, area.document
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
        self.setLayout(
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
                self.complaint,
            )
        )

    def display(self, recipe: Recipe | None) -> None:
        self.setVisible(recipe is not None and catalog.is_adjustable(recipe.name))
        if recipe:
            self.count.display(recipe.count)
            self.noise.display(recipe.noise)
            self.seed.display(recipe.seed)
            self.noise_slider.display(round(100 * recipe.noise))

    def _resampling(self, **changes: float) -> Edit:
        recipe = self.document.scene.recipe
        assert recipe
        recipe = replace(recipe, **changes)  # type: ignore[arg-type]
        catalog.check_recipe(recipe)
        return lambda scene: catalog.resampled(scene, recipe)

    def _typed(self, name: str, value: float) -> None:
        self.document.edit(
            "Generate points", self._resampling(**{name: value if name == "noise" else int(value)})
        )
        self.document.show_region(None)

    def _slid(self, notch: int) -> None:
        edit = self._resampling(noise=notch / 100)
        if self.noise_slider.isSliderDown():
            self.document.apply(edit, "Change noise")
        else:
            self.document.repeat("Change noise", edit)

    def _next_seed(self) -> None:
        recipe = self.document.scene.recipe
        if recipe:
            self.document.edit(
                "New sample", self._resampling(seed=(recipe.seed + 1) % catalog.MAX_SEED)
            )
