"""The model's settings. Only those that matter to the chosen type and kernel show."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmviz.gui.common.theme import icon
from svmviz.gui.common.widgets import (
    STRETCH,
    Choice,
    NumberField,
    button,
    check_box,
    column,
    empty,
    holder,
    label,
    row,
    shrinkable,
)
from svmviz.gui.document import Document
from svmviz.gui.panels.model.choices import kernel_choice, type_choice
from svmviz.gui.panels.model.kernel_field import KernelField
from svmviz.gui.panels.model.parameter import ParameterControl
from svmviz.numerals import class_label
from svmviz.scene import edits
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure, switches
from svmviz.scene.settings.scales import largest_nu
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.multiclass import SCHEMES
from svmviz.svm.parameters import CLASS_WEIGHT, PARAMETERS
from svmviz.svm.settings import SOLVERS


class ModelPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self._soft_cost = 1.0
        self._shown: object = None
        self.type = type_choice(document, compact=False)
        self.kernel = kernel_choice(document, compact=False)
        self.typed = KernelField(document, with_hint=True)
        self.kernel.chosen.connect(self.typed.invite)
        self.formula = label(role="formula")
        self.formula.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hard = check_box("Hard margin", "Allow no slack at all: C = ∞", self._harden)
        self.auto = button(
            "Auto",
            "Set γ to 1 / (dimensions × variance) of the training points",
            lambda: document.edit("Auto γ", configure.with_auto_gamma),
            "small",
        )
        self.parameters = {
            name: ParameterControl(document, name, {"C": self.hard, "gamma": self.auto}.get(name))
            for name in PARAMETERS
        }
        self.unfold = button(
            "More: solver, weights, scaling",
            "Show or hide the other settings",
            self._toggle_more,
            "tab",
            "right",
        )
        self.unfold.setStyleSheet("text-align: left; padding-left: 0")
        self.more = self._more()
        self.setLayout(
            column(
                self.type,
                self.kernel,
                self.formula,
                self.typed,
                *self.parameters.values(),
                self.unfold,
                self.more,
                gap=7,
            )
        )
        self.more.hide()
        document.changed.connect(self.refresh)
        self.refresh()

    def _more(self) -> QWidget:
        document = self.document
        self.solver = Choice(
            "Solver",
            "Automatic is SMO, with an exact method where SMO would crawl",
            SOLVERS,
            "small",
        )
        self.solver.chosen.connect(
            lambda name: document.edit(
                "Change solver", lambda scene: configure.with_settings(scene, solver=name)
            )
        )
        self.scheme = Choice(
            "Many classes",
            "A machine for each pair of classes, which then vote, or one for each class against "
            "the rest, of which the largest f wins",
            {name: scheme.title for name, scheme in SCHEMES.items()},
            "small",
        )
        self.scheme.chosen.connect(self.choose_scheme)
        self.scheme_row = holder(row(label("Many classes", "muted"), STRETCH, self.scheme))
        self.standardize = check_box(
            "Standardize",
            "Give both axes mean 0 and deviation 1, as the points are now. γ is set anew",
            lambda on: document.edit(
                "Standardize", lambda scene: configure.standardized(scene, on)
            ),
        )
        self.balanced = check_box(
            "Balance the classes",
            "Weigh each class by the inverse of its size",
            lambda on: document.edit(
                "Balance the classes", lambda scene: replace(scene, balanced=on)
            ),
        )
        self.complaint = label(role="error", wrap=True)
        self.weights: dict[int, NumberField] = {}
        self._weighed: object = None
        self._weight_rows = column(gap=3)
        self._solver_row = holder(row(label("Solver", "muted"), STRETCH, self.solver))
        self._weights = holder(self._weight_rows)
        return holder(
            column(
                self._solver_row,
                self.scheme_row,
                self.standardize,
                self.balanced,
                self._weights,
                self.complaint,
            )
        )

    def choose_scheme(self, name: str) -> None:
        self.document.edit(SCHEMES[name].title, partial(switches.to_scheme, name=name))

    def _toggle_more(self) -> None:
        self.more.setVisible(self.more.isHidden())
        self.unfold.setIcon(icon("right" if self.more.isHidden() else "down"))

    def _harden(self, on: bool) -> None:
        self.document.edit(
            "Hard margin",
            lambda scene: configure.with_settings(scene, C=math.inf if on else self._soft_cost),
        )

    def _weigh(self, key: int, weight: float) -> None:
        CLASS_WEIGHT.check(weight)
        self.document.edit(
            "Change class weight", lambda scene: edits.weigh_class(scene, key, weight)
        )

    def _refresh_weights(self, scene: Scene) -> None:
        names = [(category.key, class_label(category.name)) for category in scene.classes]
        if self._weighed != names:
            self._weighed, self.weights = names, {}
            empty(self._weight_rows)
            for key, name in names:
                self.weights[key] = NumberField(
                    f"Weight of {name}",
                    "C is multiplied by this for the class's points",
                    partial(self._weigh, key),
                    self.complaint,
                )
                self._weight_rows.addWidget(
                    holder(row(shrinkable(label(f"Weight of {name}", "muted")), self.weights[key]))
                )
        for category in scene.classes:
            self.weights[category.key].display(category.weight)

    def refresh(self) -> None:
        scene = self.document.shown
        settings = scene.settings
        state = (
            settings,
            scene.classes,
            scene.balanced,
            scene.scaling,
            scene.numbering,
            scene.plane,
            settings.kind.finds_margin and largest_nu(scene),
        )
        if state == self._shown:
            return
        self._shown = state
        self._soft_cost = settings.C if math.isfinite(settings.C) else self._soft_cost
        self.type.display(settings.type)
        for control in (self.kernel, self._solver_row):
            control.setVisible(settings.is_svm)
        self.typed.display(settings)
        self.formula.setVisible(settings.is_svm and self.typed.isHidden())
        self.kernel.setPlaceholderText("The feature map's kernel")
        self.kernel.setEnabled(settings.kernel in KERNELS)
        self.kernel.display(settings.kernel)
        self.formula.setText(f"K(x, z) = {settings.kernel_function.formula}")
        for name, parameter in self.parameters.items():
            parameter.setVisible(name in settings.parameters)
            if name in settings.parameters:
                parameter.refresh()
        kernel = settings.kernel_function
        may_be_hard = settings.hard or kernel.convex or kernel.tested_on_points
        self.hard.setVisible(settings.kind.has_hard_margin and may_be_hard)
        self.hard.setChecked(settings.hard)
        self.solver.display(settings.solver)
        self.scheme.display(settings.multiclass)
        has_many_classes = settings.classifies and len(scene.classes) > 2
        self.scheme_row.setVisible(settings.is_svm and has_many_classes)
        self.standardize.setChecked(scene.scaling is not None)
        self.balanced.setChecked(scene.balanced)
        weighable = settings.kind.takes_weights and not settings.hard
        self.balanced.setVisible(weighable)
        self._weights.setVisible(weighable and not scene.balanced)
        self._refresh_weights(scene)
