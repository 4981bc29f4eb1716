"""A lesson: a title, and steps that each show a scene under a caption. Changes make a new one."""

from dataclasses import dataclass, replace
from pathlib import Path

from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import ViewState

LESSON_SUFFIX = ".toml"
BUILT_IN = sorted(Path(__file__).parent.glob(f"*{LESSON_SUFFIX}"))
MAX_STEPS = 200


@dataclass(frozen=True)
class LessonStep:
    caption: str  # `captions.py` says how this and the task hold mathematics
    task: str  # what the learner is asked to try
    scene: Scene
    view: ViewState
    rows: list[int]  # selected
    fixes_view: bool = False  # Otherwise the region and the camera stay as the user left them.


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[LessonStep, ...] = ()

    def inserted(self, place: int, step: LessonStep) -> "Lesson":
        if len(self.steps) >= MAX_STEPS:
            raise InputError(f"A lesson can have at most {MAX_STEPS} steps.")
        return replace(self, steps=(*self.steps[:place], step, *self.steps[place:]))

    def without(self, place: int) -> "Lesson":
        return replace(self, steps=(*self.steps[:place], *self.steps[place + 1 :]))

    def with_step(self, place: int, step: LessonStep) -> "Lesson":
        return self.without(place).inserted(place, step)

    def moved(self, place: int, new_place: int) -> "Lesson":
        return self.without(place).inserted(new_place, self.steps[place])


@dataclass(frozen=True)
class FiledLesson:
    """A lesson with the file that Save may write it to."""

    lesson: Lesson
    path: Path | None = None
    digest: str | None = None  # of that file, when it was last read or written
