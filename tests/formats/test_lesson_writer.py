"""A lesson that is written comes back exactly, and is short where its data is known."""

import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from svmviz.errors import InputError
from svmviz.formats import lesson_file, lesson_writer, source
from svmviz.formats.exports.typed_formulas import typed_outline
from svmviz.formats.options import Options
from svmviz.formats.scenes import scene_file
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.lessons.captions import Latex, from_plain_text, parts_of
from svmviz.scene.lessons.lesson import BUILT_IN, Lesson, LessonStep
from svmviz.scene.scene import Saved, Scene, Split
from svmviz.scene.settings import configure, panes
from svmviz.scene.view_state import Camera, ViewState

TABLE = "size,colour,age,kind\n" + "".join(
    f"{k / 7},{['red', 'blue', 'green'][k % 3]},{'' if k == 4 else k * k},{'ab'[k % 2]}\n"
    for k in range(20)
)


def step(scene, rows=(), caption="", **view):
    return LessonStep(caption, "", scene, ViewState(**view), list(rows), fixes_view=True)


def content(each):
    scene = json.loads(scene_file.encode(Saved(each.scene, each.view)))
    return each.caption, each.task, each.rows, each.fixes_view, scene


def written_exactly(*steps):
    data = lesson_writer.encode(Lesson("Mine", steps))
    back = lesson_file.decode(data, Path()).steps
    assert list(map(content, back)) == list(map(content, steps))
    return data.decode()


def moved(scene):
    return edits.move_points(scene, scene.points.ids[[3]], np.array([[1 / 3, 0.25]]))


@pytest.mark.parametrize("name", catalog.DATASETS)
def test_a_built_in_dataset_is_written_by_its_name(name):
    text = written_exactly(step(catalog.build(name)))
    assert f'data = "{name}"' in text and "scene" not in text


@pytest.mark.parametrize("path", BUILT_IN, ids=lambda path: path.stem)
def test_a_lesson_written_by_hand_survives_being_saved(path):
    assert len(written_exactly(*lesson_file.load(path).steps)) < 4000


def test_only_the_points_that_changed_are_listed():
    moons = configure.with_split(catalog.build("moons", count=2000, seed=5), Split(0.3))
    fewer = edits.remove_points(moved(moons), moons.points.ids[[7, 900]])
    more = edits.add_points(edits.add_class(fewer, "third"), np.array([[0.1, 0.2]]), 2)
    assert len(written_exactly(step(fewer), step(more, [0, 5]), step(edits.clear(moons)))) < 2000


def test_a_table_is_written_once_however_often_it_returns():
    table = source.open_table(TABLE, "mine.csv", Options(label="kind")).scene
    assert len(table.set_aside)
    other = configure.standardized(configure.with_settings(table, C=math.inf, tol=0.01), False)
    text = written_exactly(step(table), step(catalog.build("xor")), step(other), step(Scene()))
    assert text.count(repr(3 / 7)) == 1 and "from_step = 1" in text


def test_panes_query_points_and_the_whole_view_come_back():
    scene = replace(moved(catalog.build("three-classes")), queries=((1.0, 2.5),), balanced=True)
    first = scene.settings
    short = panes.with_panes(
        scene, (first, replace(first, C=math.inf), replace(first, type="logistic"))
    )
    long = panes.with_panes(scene, (first, replace(first, max_iter=5)))
    text = written_exactly(
        step(short, view="compare", pane=1, pane_order=(2, 0, 1), region=(-1, 1 / 3, 0, 2)),
        step(long, view="compare", pair=(2, 0), equal_axes=False),
        step(short, view="height", camera=Camera(1, 1, 2), overlays=frozenset({"band", "line"})),
        step(scene, tab="steps", solver_step=4, line=((0, 0), (1, 1))),
    )
    assert 'compare = [{}, {C = inf}, {type = "logistic"}]' in text


def test_any_words_come_back():
    written_exactly(
        step(Scene(), caption="\"\"\"\n[[step]]\r\x1b\x00 \\ $\\alpha$ ''' 猫 \U0001f600")
    )


def test_a_table_too_large_for_a_lesson_is_refused(monkeypatch):
    monkeypatch.setattr(lesson_writer, "MAX_VALUES", 50)
    lesson_writer.check_size(catalog.build("moons"))
    with pytest.raises(InputError, match="up to 50 values"):
        lesson_writer.check_size(source.open_table(TABLE, "mine.csv", Options(label="kind")).scene)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("from_step = 2", "earlier step"),
        ("scene = { colour = 1 }", "colour"),
        ("scene = { removed = [-1] }", "list of ids"),
        ("scene = { next_id = 3 }", "next_id"),
        ("scene = { title = 2020-01-01 }\nshow = { pane = -1 }", "Step 2"),
        ("scene = { columns = [{}, {}, {}], recipe = nan }", "a feature lacks"),
        ("show = { region = [1, 0, 0, 1] }", "region"),
        ("show = { colour = 1 }", "colour"),
    ],
)
def test_a_mistake_in_the_longer_keys_is_named(keys, words):
    text = f'title = "a"\n[[step]]\ncaption = ""\ndata = "moons"\n[[step]]\ncaption = ""\n{keys}'
    with pytest.raises(InputError, match=words):
        lesson_file.decode(text.encode(), Path())


@pytest.mark.parametrize("text", ["$x$ and $y$", r"\$5", "$$", r"a\\$b$"])
def test_the_dollars_of_a_format_1_caption_are_only_dollars(text):
    data = f"title = 'a'\n[[step]]\ncaption = '{text}'\ntry = '{text}'\ndata = 'xor'".encode()
    read = lesson_file.decode(data, Path()).steps[0]
    assert "".join(parts_of(read.caption)) == "".join(parts_of(read.task)) == text
    assert read.caption == from_plain_text(text)


def test_prices_are_text_and_formulas_are_not():
    assert parts_of("from $5 to $10, or $5-$9") == ["from $5 to $10, or $5-$9"]
    assert parts_of(r"so $x_1$.") == ["so ", Latex("x_1", "$x_1$"), "."]


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1}{2}\|w\|^2 + C \sum_{i=1}^n \max(0, 1 - y_i f(x_i))",
        r"e^{-\frac{\|x - z\|^2}{2\sigma^2}}",
        r"\sum_i \alpha_i - \tfrac12 \sum_{i,j} \alpha_i \alpha_j y_i y_j K(\mathbf{x}_i, x_j)",
        r"\begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix} \in \mathbb{R}^{2 \times 2}, 0 \le \xi < C",
    ],
)
def test_the_formulas_of_a_course_are_typeset(latex):
    assert typed_outline(latex).width > 1


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1",
        "x^",
        "x_1_2",
        r"\left( x",
        r"\alfa",
        r"\def\a{\a\a}\a",
        r"\hspace{1e30em}",
        r"\sqrt{" * 40 + "x" + "}" * 40,
        "{" * 150 + "x" + "}" * 150,
        "x" * 400,
    ],
)
def test_malformed_or_huge_latex_is_not_typeset(latex):
    assert typed_outline(latex) is None
