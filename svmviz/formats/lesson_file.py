"""Lessons: TOML files of steps, each a caption and a state of the window. See docs/lessons.md."""

import tomllib
from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field, ValidationError, create_model

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.options import Options
from svmviz.formats.scenes import differences
from svmviz.formats.scenes.records import Record, first_problem
from svmviz.formats.source import configured, open_source, with_columns_and_rows
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.inputs.columns import Choice
from svmviz.scene.lessons import captions
from svmviz.scene.lessons.lesson import MAX_STEPS, FiledLesson, Lesson, LessonStep
from svmviz.scene.scene import Category, Scene
from svmviz.scene.settings import configure, panes
from svmviz.scene.table import with_choice
from svmviz.scene.view_state import ViewState
from svmviz.svm.multiclass import SchemeName
from svmviz.svm.parameters import PARAMETERS
from svmviz.svm.settings import Settings, SolverName, with_implied_kernel

VERSION = 2
HEADER = "# A lesson made in svmviz. Saving it there writes the file anew, without your comments."
_WINE_PAIR = (0, 6)  # alcohol and flavanoids
_Number = Annotated[int, Field(ge=1)]  # of a point, as the Points table counts


_SETTINGS_IN_WORDS = [
    each.name for each in fields(Settings) if isinstance(each.default, str) and each.name != "type"
]
# The settings of a step or of a pane. None leaves one as it was.
SETTINGS: dict[str, Any] = {
    **dict.fromkeys(_SETTINGS_IN_WORDS, (str | None, None)),
    "solver": (SolverName | None, None),
    "multiclass": (SchemeName | None, None),
    **{name: ((int if each.whole else float) | None, None) for name, each in PARAMETERS.items()},
}
_Model: Any = create_model("_Model", __base__=Record, **SETTINGS)


def _known_type(name: str) -> str:
    """A table is read to suit the type, so a wrong one must be refused before that."""
    return Settings(type=name).type


_Type = Annotated[str, AfterValidator(_known_type)]


class _Pane(_Model):  # type: ignore[misc]
    type: _Type | None = None


class _Step(_Model):  # type: ignore[misc]
    gamma: float | Literal["auto"] | None = None
    caption: str
    task: str = Field("", alias="try")
    from_step: _Number | None = None
    data: str | None = None
    count: int | None = None
    noise: float | None = None
    seed: int | None = None
    x: str | None = None
    y: str | None = None
    label: str | None = None
    points: dict[str, list[tuple[float, float]]] | None = None
    move: tuple[_Number, float, float] | None = None
    keep: list[_Number] | None = None
    type: _Type | None = None
    standardize: bool | None = None
    test_share: float | None = None
    view: str = "plane"
    compare: list[_Pane] = Field([], max_length=panes.MAX_PANES)
    tab: str | None = None
    solver_step: int = Field(0, ge=0)
    overlays: list[str] = Field([])
    select: list[_Number] = Field([])
    pair: tuple[str, str] | None = None
    scene: dict[str, Any] = Field({})
    show: dict[str, Any] | None = None


class _Lesson(Record):
    version: Literal[1, 2] = 1
    title: str
    step: list[_Step] = Field([], max_length=MAX_STEPS)


def _placed(points: dict[str, list[tuple[float, float]]], title: str) -> Scene:
    scene = Scene(classes=(), title=title)
    for name, xy in points.items():
        scene = edits.add_class(scene, name)
        scene = edits.add_points(scene, np.array(xy, float), scene.classes[-1].key)
    while len(scene.classes) < 2:
        scene = edits.add_class(scene)
    return configure.with_auto_gamma(scene)


def _rows(scene: Scene, numbers: list[int]) -> list[int]:
    if numbers and max(numbers) > len(scene.points):
        raise InputError(f"There is no point {max(numbers)}.")
    return [number - 1 for number in numbers]


def _as_in_format_1(name: str, options: Options) -> Scene:
    """There, `wine` and `breast-cancer` had two features, and benign was the positive class."""
    scene = catalog.build(name)
    if name == "wine":
        scene = with_choice(scene, Choice(_WINE_PAIR))
    else:
        classes = (Category(0, "malignant"), Category(1, "benign"))
        points = replace(scene.points, labels=1 - scene.points.labels)
        scene = replace(scene, classes=classes, points=points)
        scene = with_choice(scene, replace(scene.choice, pca=True))
    return configured(with_columns_and_rows(scene, options), options)


def _start_of(step: _Step, earlier: list[Scene], lesson: _Lesson, folder: Path) -> Scene:
    """A step starts from the one before it, unless it names another or new data."""
    if step.points is not None:
        return _placed(step.points, lesson.title)
    if step.data is not None:
        # As a relative path, a file called - would stand for standard input.
        source = step.data if step.data in catalog.DATASETS else str(folder.absolute() / step.data)
        given = step.model_dump(include={"noise", "seed", "x", "y", "label", "type"})
        options = Options(points=step.count, **given)
        if lesson.version == 1 and source in ("wine", "breast-cancer"):
            return _as_in_format_1(source, options)
        return open_source(source, options).scene
    if not earlier:
        raise InputError("The first step needs data or points.")
    number = step.from_step or len(earlier)
    if number > len(earlier):
        raise InputError("from_step must name an earlier step.")
    return earlier[number - 1]


def _scene_for(step: _Step, earlier: list[Scene], lesson: _Lesson, folder: Path) -> Scene:
    last = _start_of(step, earlier, lesson, folder)
    ids = last.points.ids
    if step.move:
        last = edits.move_points(last, ids[_rows(last, [step.move[0]])], np.array([step.move[1:]]))
    if step.keep is not None:
        last = edits.remove_points(last, np.delete(ids, _rows(last, step.keep)))
    settings = step.model_dump(include=set(SETTINGS), exclude_none=True)
    if step.gamma == "auto":
        del settings["gamma"]
    options = Options(
        type=step.type,
        standardize=step.standardize,
        test_share=step.test_share,
        auto_gamma=step.gamma == "auto",
        settings=settings,
    )
    scene = configured(replace(last, compare_settings=()), options)
    return differences.applied(scene, step.scene) if step.scene else scene


def scene_for(keys: differences.Keys, earlier: list[Scene], title: str) -> Scene:
    """The scene that a step with these keys has, after steps with those scenes."""
    step = _Step.model_validate({"caption": "", **keys})
    return _scene_for(step, earlier, _Lesson(version=2, title=title, step=[]), Path())


def _resolved(step: _Step, scene: Scene) -> LessonStep:
    keys = [category.key for category in scene.classes if category.name in (step.pair or ())]
    if step.pair and len(keys) != 2:
        raise InputError("pair must name two of the classes.")
    if step.compare:
        given = (each.model_dump(exclude_none=True) for each in step.compare)
        changes = (each if "kernel" in each else with_implied_kernel(each) for each in given)
        scene = panes.with_panes(scene, tuple(replace(scene.settings, **each) for each in changes))
        if len({each.kind.task for each in panes.all_settings(scene)}) > 1:
            raise InputError("The panes must all classify, all regress or all find outliers.")
    view = ViewState(
        view=step.view,
        overlays=frozenset(step.overlays),
        pair=(keys[0], keys[1]) if keys else None,
        tab=step.tab,
        solver_step=step.solver_step,
    )
    if step.compare:
        view = replace(view, view="compare")
    if step.show:
        view = differences.applied_to_view(view, step.show)
    rows = _rows(scene, step.select)
    return LessonStep(step.caption, step.task, scene, view, rows, fixes_view=step.show is not None)


def _describe(error: ValidationError) -> str:
    """The first problem, with a place such as step.0.C put as "Step 1, C"."""
    place, problem = error.errors()[0]["loc"], first_problem(error)
    if len(place) > 2 and isinstance(place[1], int):
        return f"Step {place[1] + 1}, {problem.removeprefix(f'step.{place[1]}.')}."
    return f"{problem}."


def _validated(data: bytes) -> _Lesson:
    try:
        content = tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:  # Overlong numbers raise a plain ValueError.
        raise InputError(f"The lesson is not TOML in UTF-8: {error}.") from error
    if isinstance(content.get("version"), int) and content["version"] > VERSION:
        raise InputError("A newer svmviz is needed for this lesson.")
    try:
        return _Lesson.model_validate(content)
    except ValidationError as error:
        raise InputError(_describe(error)) from error


def decode(data: bytes, folder: Path) -> Lesson:
    """`folder` holds the files that the lesson names. A lesson in the making may have no steps."""
    lesson = _validated(data)
    steps: list[LessonStep] = []
    scenes: list[Scene] = []
    for number, step in enumerate(lesson.step, 1):
        if lesson.version == 1:  # It had no mathematics, so its dollars are only dollars.
            step.caption, step.task = map(captions.from_plain_text, (step.caption, step.task))
        try:
            scenes.append(_scene_for(step, scenes, lesson, folder))
            steps.append(_resolved(step, scenes[-1]))
        except InputError as error:
            raise InputError(f"Step {number}: {error}") from error
    return Lesson(lesson.title, tuple(steps))


def load_with_file(path: Path) -> FiledLesson:
    """Saving would lose the comments and the form of a file written by hand, so it gets no path."""
    data = disk.read_bytes(path)
    lesson = decode(data, path.parent)
    if not lesson.steps:
        raise InputError("The lesson has no steps.")
    if not data.startswith(HEADER.encode()):
        return FiledLesson(lesson)
    return FiledLesson(lesson, path.resolve(), disk.digest_of(data))


def load(path: Path) -> Lesson:
    return load_with_file(path).lesson
