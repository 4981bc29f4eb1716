"""Writing a lesson as the TOML that `lesson_file` reads.

Each step is said in the short keys that a person would write, such as `data` and `C`.
Those are then read back, and whatever still differs goes under `scene` and `show`. So the file is
short where it can be, and exact always.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import tomlkit

from svmviz.errors import InputError
from svmviz.formats import disk, lesson_file
from svmviz.formats.scenes import differences
from svmviz.formats.scenes.differences import Keys
from svmviz.scene.datasets import catalog
from svmviz.scene.lessons.lesson import Lesson, LessonStep
from svmviz.scene.scene import Scene
from svmviz.scene.settings import panes
from svmviz.scene.view_state import ViewState
from svmviz.svm.multiclass import REST
from svmviz.svm.settings import Settings

# Of a table that is not built in. TOML is slow to write and to read, and a lesson with a larger
# table would take many seconds to save or to open.
MAX_VALUES = 200_000
_FEW_POINTS = 20  # A way that lists no more is short enough, and the others may be slow to try.
_SHORT_VIEW_KEYS = ("view", "tab", "solver_step", "overlays")


def _built_in_source(scene: Scene) -> Keys | None:
    """The keys that name the built-in dataset from which the scene seems to come."""
    recipe = scene.recipe
    if recipe is None:
        names = (name for name, each in catalog.DATASETS.items() if each.title == scene.title)
        return next(({"data": name} for name in names), None)
    if not catalog.is_adjustable(recipe.name):
        return {"data": recipe.name}
    return {"data": recipe.name, "count": recipe.count, "noise": recipe.noise, "seed": recipe.seed}


def check_size(scene: Scene) -> None:
    values = (len(scene.points) + len(scene.set_aside)) * len(scene.columns)
    if values > MAX_VALUES and scene.recipe is None:
        raise InputError(
            f"A step can hold a table of up to {MAX_VALUES:,} values, and this one has {values:,}."
        )


def _sources(scene: Scene, earlier: tuple[LessonStep, ...]) -> Iterator[Keys]:
    """What the step might start from, the likeliest first."""
    related = [
        number for number, step in enumerate(earlier, 1) if step.scene.numbering is scene.numbering
    ]
    same = [
        number for number, step in enumerate(earlier, 1) if step.scene.points.same_as(scene.points)
    ]
    if same or related:
        number = (same or related)[-1]
        yield {} if number == len(earlier) else {"from_step": number}
    built_in = _built_in_source(scene)
    if built_in:
        yield built_in
    yield {"points": {}}


def _changed_settings(start: Settings, target: Settings) -> Keys:
    keys = {name: value for name, value in asdict(target).items() if value != getattr(start, name)}
    if "formula" in keys:  # Alone, it would also choose the typed kernel.
        keys["kernel"] = target.kernel
    return keys


def _preparation(start: Scene, target: Scene) -> Keys:
    """The keys that also change other things, such as γ, and so come before the settings."""
    keys: Keys = {}
    if start.settings.type != target.settings.type:
        keys["type"] = target.settings.type
    if start.split.share != target.split.share:
        keys["test_share"] = target.split.share
    if (start.scaling is None) != (target.scaling is None):
        keys["standardize"] = target.scaling is not None
    return keys


def _short_settings(start: Scene, target: Scene) -> Keys:
    changed = _changed_settings(start.settings, target.settings)
    return {name: value for name, value in changed.items() if name in lesson_file.SETTINGS}


def _pane_keys(step: LessonStep) -> Keys:
    """Compare's panes as a short list, if it can say all that sets them apart."""
    if step.view.view != "compare" or not step.scene.compare_settings:
        return {}
    first = step.scene.settings
    changes = [_changed_settings(first, each) for each in panes.all_settings(step.scene)]
    if set().union(*changes) <= {"type", *lesson_file.SETTINGS}:
        return {"compare": changes}
    return {}


def _scene_keys(step: LessonStep, source: Keys, earlier: list[Scene], title: str) -> Keys:
    keys, target = dict(source), step.scene
    reached = lesson_file.scene_for(keys, earlier, title)
    for short_keys in (_preparation, _short_settings):
        more = keys | short_keys(reached, target)
        with suppress(InputError):  # What the short keys refuse to say goes under `scene`.
            if more != keys:
                reached, keys = lesson_file.scene_for(more, earlier, title), more
    rest = differences.between(reached, target)
    pane_keys = _pane_keys(step)
    if pane_keys:
        del rest["compare_settings"]
    return keys | pane_keys | ({"scene": rest} if rest else {})


def _shortest_scene_keys(lesson: Lesson, place: int) -> Keys:
    step, before = lesson.steps[place], lesson.steps[:place]
    earlier = [each.scene for each in before]
    ways = []
    for source in _sources(step.scene, before):
        ways.append(_scene_keys(step, source, earlier, lesson.title))
        rest = ways[-1].get("scene", {})
        listed = rest.get("points", {}).get("id", []) + rest.get("removed", [])
        if len(listed) <= _FEW_POINTS:
            break
    return min(ways, key=lambda keys: len(repr(keys)))


def _view_keys(step: LessonStep) -> Keys:
    rest = differences.between_views(ViewState(), step.view)
    keys = {name: rest.pop(name) for name in _SHORT_VIEW_KEYS if name in rest}
    if step.rows:
        keys["select"] = [row + 1 for row in step.rows]
    if not step.fixes_view and step.view.pair and REST not in step.view.pair:
        keys["pair"] = [step.scene.category(key).name for key in rest.pop("pair")]
    if step.fixes_view or rest:
        keys["show"] = rest
    return keys


def _inline(value: Any) -> Any:
    """On one line, where tomlkit would give each inner table a section of its own."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(each) for key, each in value.items()})
        return table
    if isinstance(value, list) and value and isinstance(value[0], dict):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return value


def _step_table(lesson: Lesson, place: int) -> Keys:
    step = lesson.steps[place]
    keys: Keys = {"caption": step.caption} | ({"try": step.task} if step.task else {})
    keys |= _shortest_scene_keys(lesson, place) | _view_keys(step)
    scene = keys.pop("scene", {})
    table = {key: _inline(value) for key, value in keys.items()}
    if scene:
        table["scene"] = {key: _inline(value) for key, value in scene.items()}
    return table


def encode(lesson: Lesson) -> bytes:
    steps = [_step_table(lesson, place) for place in range(len(lesson.steps))]
    content = {"version": lesson_file.VERSION, "title": lesson.title, "step": steps}
    # Qt lets half of a surrogate pair into a text, which UTF-8 cannot hold.
    return f"{lesson_file.HEADER}\n{tomlkit.dumps(content)}".encode(errors="replace")


def save(path: Path, lesson: Lesson) -> str:
    """Write the lesson, and return the file's digest."""
    return disk.write(path, encode(lesson))


def save_if_unchanged(path: Path, lesson: Lesson, digest: str | None) -> str:
    return disk.write_if_unchanged(path, encode(lesson), digest)
