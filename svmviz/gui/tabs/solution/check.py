"""The page on which a learner types an answer and has it checked."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QLineEdit

from svmviz.analysis.checking.forms import FORMS, instructions, why_not_checked
from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.widgets import (
    STRETCH,
    Segments,
    button,
    column,
    described,
    holder,
    label,
    row,
    shrinkable,
)
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab import Tab
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts

if TYPE_CHECKING:
    from svmviz.analysis.checking.question import Feedback

_ROUNDING = (
    "Type fractions such as −1/3, or decimals. A decimal of two or more digits, such as 0.33, "
    "counts as rounded. A wrong answer is told what fails, never what is right."
)


def _check(
    scene: Scene, pair: tuple[int, int] | None, form: str, vector: str, b: str
) -> "Feedback":
    """It imports the solver, for which the window must not wait."""
    from svmviz.analysis.checking.alpha import check_alpha
    from svmviz.analysis.checking.line import check_line
    from svmviz.analysis.checking.question import Question

    check = check_line if form == "line" else check_alpha
    return check(Question.of(scene, pair), vector, b)


def _unless_dropped(
    check: Callable[[], "Feedback"], dropped: Callable[[], bool]
) -> "Feedback | None":
    with interrupts.stop_when(dropped):
        return check()
    return None


class CheckPage(Tab):
    """It reads the scene and never the result, so it is the same while the answer is hidden."""

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.form = Segments({name: (form.title, form.tip) for name, form in FORMS.items()})
        self.form.chosen.connect(self._choose)
        self.instructions = shrinkable(label(wrap=True))
        self.vectors = {name: self._field(form.vector) for name, form in FORMS.items()}
        self.b = self._field("b")
        self._vector_name = label(role="symbol")
        fields = QGridLayout()
        fields.addWidget(self._vector_name, 0, 0)
        for field in self.vectors.values():
            fields.addWidget(field, 0, 1)
        fields.addWidget(label("b =", "symbol"), 1, 0)
        fields.addWidget(self.b, 1, 1)
        self.submit = button("Check", "Check this answer (Enter)", self.check, "primary")
        self.headline = shrinkable(label(role="symbol", wrap=True))
        self.detail = shrinkable(label(wrap=True))
        self._entry = holder(column(fields, row(self.submit, STRETCH), gap=10))
        self._hint = shrinkable(label(_ROUNDING, "hint", wrap=True))
        parts = self.instructions, self._entry, self.headline, self.detail, STRETCH, self._hint
        self.setLayout(column(row(self.form, STRETCH), *parts, gap=10, margins=(14, 10, 14, 10)))

        self.feedback: Feedback | None = None
        self._asked: object = None  # what the instructions and any feedback are about
        self._numbering: object = None
        self._runner = JobRunner(self)
        self.job = LatestJob(self._runner)
        self._attempt = 0
        self.document.changed.connect(self._follow_scene)
        self.document.view_changed.connect(self._follow_scene)

    def _field(self, name: str) -> QLineEdit:
        field = described(QLineEdit(), name, f"Your {name}")
        field.returnPressed.connect(self.check)
        field.textEdited.connect(self._forget_feedback)
        return field

    def enter(self) -> None:
        self._follow_scene()

    def take_focus(self) -> None:
        self.vectors[self.form.value].setFocus()

    def _follow_scene(self) -> None:
        scene, view = self.document.shown, self.document.view
        if view.tab != "check" or (scene, view.pair) == self._asked:
            return
        self._asked = scene, view.pair
        is_linear = scene.settings.kernel_function.linear
        self.form.buttons["line"].setVisible(is_linear)
        form = self.form.value
        if scene.numbering is not self._numbering:
            self._numbering, form = scene.numbering, "line"
            for field in (*self.vectors.values(), self.b):
                field.clear()
        self._choose("alpha" if form == "line" and not is_linear else form)

    def _choose(self, name: str) -> None:
        scene, form = self.document.shown, FORMS[name]
        self.form.display(name)
        self._forget_feedback()
        refusal = why_not_checked(scene)
        for part in (self.form, self._entry, self._hint):
            part.setVisible(not refusal)
        self.instructions.setText(refusal or instructions(scene, name))
        self._vector_name.setText(f"{form.vector} =")
        for each, field in self.vectors.items():
            field.setVisible(each == name)
        self.b.setPlaceholderText("" if form.needs_b else "optional")

    def _forget_feedback(self) -> None:
        self._attempt += 1
        self.job.drop()
        self._show(None)

    def check(self) -> None:
        self._forget_feedback()
        name, attempt = self.form.value, self._attempt
        texts = self.vectors[name].text(), self.b.text()
        check = partial(_check, self.document.shown, self.document.view.pair, name, *texts)
        self.detail.setText("Checking…")
        job = partial(_unless_dropped, check, lambda: self._attempt != attempt)
        self.job.start(job, self._accept, self._refuse)

    def _accept(self, feedback: "Feedback | None") -> None:
        self._show(feedback)
        if feedback:
            self.document.select(feedback.ids)

    def _refuse(self, error: InputError) -> None:
        self._show(None)
        self.detail.setText(str(error))

    def _show(self, feedback: "Feedback | None") -> None:
        self.feedback = feedback
        self.headline.setVisible(feedback is not None)
        self.detail.setText(feedback.detail if feedback else "")
        if feedback:
            look = self.area.theme.tab_look
            self.headline.setText(f"{'✓' if feedback.correct else '✗'} {feedback.headline}")
            self.headline.setStyleSheet(f"color: {look.good if feedback.correct else look.bad}")

    def apply_look(self) -> None:
        super().apply_look()
        if self.feedback:
            self._show(self.feedback)

    def shut_down(self) -> None:
        self._attempt += 1
        self._runner.close()


make = CheckPage
